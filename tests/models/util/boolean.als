open util/boolean

twoValues: check { Bool = True + False and True != False } expect 0
tests: check { isTrue[True] and isFalse[False] and not isTrue[False] and not isFalse[True] } expect 0
emptyIsBoth: check { isTrue[none] and isFalse[none] } expect 0
negation: check { Not[True] = False and Not[False] = True } expect 0
conjunction: check { all a, b: Bool | And[a, b] = True iff a = True and b = True } expect 0
disjunction: check { all a, b: Bool | Or[a, b] = False iff a = False and b = False } expect 0
exclusive: check { all a, b: Bool | Xor[a, b] = True iff a != b } expect 0
negatedForms: check { all a, b: Bool | Nand[a, b] = Not[And[a, b]] and Nor[a, b] = Not[Or[a, b]] } expect 0
