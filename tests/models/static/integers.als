// Arithmetic wraps around, and sets turn into sums.
one sig X { a, b: Int, s: set Int }
sig Item { cost: Int }

arithmetic: check { plus[2, 3] = 5 and minus[2, 3] = -1 and mul[2, -3] = -6 } expect 0
sumsWrap: check { plus[7, 1] = -8 and minus[-8, 1] = 7 and mul[4, 4] = 0 } expect 0
literalsWrap: check { 8 = -8 and 20 = 4 } expect 0
countsWrap: check { #Int = 0 } expect 0
divisionTruncates: check { div[-7, 2] = -3 and rem[-7, 2] = -1 and rem[7, -2] = 1 and div[-8, -1] = -8 } expect 0
divisionByZero: check { div[3, 0] = -1 and div[-3, 0] = 1 and div[0, 0] = 0 and rem[X.a, 0] = X.a } expect 0
divisionLaw: check { X.b != 0 implies plus[mul[div[X.a, X.b], X.b], rem[X.a, X.b]] = X.a } expect 0
shifts: check { 1 << 2 = 4 and -8 >> 1 = -4 and -8 >>> 1 = 4 } expect 0
shiftsUseTheLowBitsOfTheDistance: check { 1 << 4 = 1 } expect 0
plusSignIsUnion: run { 1 + 2 = 3 } expect 0
minusSignIsDifference: check { 3 - 1 = 3 } expect 0
orderSumsItsOperands: check { 1 + 2 > 2 and Int - Int <= 0 } expect 0
equalityComparesSets: run { none = 0 } expect 0
arithmeticSumsItsOperands: check { X.s = 1 + 2 implies plus[X.s, 1] = 4 } expect 0
joinForgetsRepeats: check { #Item = 2 and Item.cost = 3 implies sum[Item.cost] = 3 } expect 0
sumCountsRepeats: check { #Item = 2 and Item.cost = 3 implies (sum i: Item | i.cost) = 6 } expect 0
everyIntegerHasANegative: check { all i: Int | some j: Int | plus[i, j] = 0 } expect 0
successorIsNotAlwaysGreater: check { all i: Int | plus[i, 1] > i } expect 1
integersAreAtoms: check { X.a in univ and X.a -> X.a in iden and X.a.~a = X } expect 0
conditionalSumsAfterACount: check { (no X implies #X else 1 + 2) = 3 } expect 0
conditionalKeepsASetAfterALiteral: check { (no X implies 1 else 1 + 2) = 1 + 2 } expect 0
