// With --no-overflow, a comparison that overflows helps no instance.
one sig X { a: Int }
sig Item {}

sumCannotWrap: run { plus[X.a, 1] < X.a } expect 0
norCanItUnderANegation: run { not plus[X.a, 1] > X.a } expect 0
soTheCheckHolds: check { plus[X.a, 1] > X.a } expect 0
productCannotWrap: run { X.a > 0 and mul[X.a, 2] < 0 } expect 0
countCannotWrap: run { #Item < 0 } for 9 expect 0
noDivisionByZero: run { X.a = 0 and div[1, X.a] < 7 } expect 0
otherDisjunctsStillHelp: run { X.a = 7 and (plus[X.a, 1] < 0 or some X) } expect 1
untakenBranchDoesNotCount: run { X.a = 7 and (X.a < 7 implies plus[X.a, 1] else X.a) > 0 } expect 1
allOverIntSkipsTheBinding: run { all i: Int | plus[i, 1] > i } expect 1
allOverAnotherRangeFails: run { X.a = 7 and all i: X.a | plus[i, 1] != i } expect 0
noVariableTakesAWrappedValue: run { X.a = 7 and some i: plus[X.a, 1] | i < 0 } expect 0
soItsRangeIsEmpty: run { X.a = 7 and all i: plus[X.a, 1] | i > 0 } expect 1
