open util/integer

abstract sig N { r: set N }
one sig a, b, c extends N {}
fact { r = a -> b + b -> c }

synonyms: check { all i, j: Int | add[i, j] = plus[i, j] and sub[i, j] = minus[i, j] } for 3 Int expect 0
negation: check { negate[3] = -3 and negate[-8] = -8 } expect 0
comparisonsSum: check { eq[1 + 2, 3] and gt[2, 1] and lt[1, 2] and gte[2, 2] and lte[2, 2] } expect 0
signs: check { pos[1] and neg[-1] and nonpos[0] and nonneg[0] and not pos[0] and not neg[0] } expect 0
zeroComparesSets: check { zero[0] and not zero[1 + -1] } expect 0
sign: check { signum[-5] = -1 and signum[0] = 0 and signum[5] = 1 } expect 0
largerAndSmaller: check { larger[2, 3] = 3 and smaller[2, 3] = 2 } expect 0
extremes: check { max[1 + 5] = 5 and min[1 + 5] = 1 and no max[Int - Int] } expect 0
neighboursDoNotWrap: check { 3.next = 4 and 3.prev = 2 and no 7.next and no (-8).prev } expect 0
allGreaterAndSmaller: check { nexts[5] = 6 + 7 and prevs[-7] = -8 } expect 0
positions: check { elem2int[c, r] = 2 and int2elem[1, r, N] = b } expect 0
