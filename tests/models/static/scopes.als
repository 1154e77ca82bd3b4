// How the scopes that are written decide the others.
abstract sig Shape {}
sig Round, Flat extends Shape {}
sig Other {}

defaultIsThree: run { #Other = 4 } expect 0
overallNumber: run { #Other = 4 } for 4 expect 1
butOverrides: run { #Other = 2 } for 4 but 1 Other expect 0
exactScope: check { #Other = 2 } for 3 but exactly 2 Other expect 0
zero: run { some Other } for 3 but 0 Other expect 0
abstractGetsTheSum: run { #Shape = 5 } for 1 but 2 Round, 3 Flat expect 1
onlyUnscopedChildGetsTheRest: run { #Flat = 3 } for 1 but 4 Shape, 2 Round expect 0
childrenShareAtoms: run { #Round = 3 } for 3 expect 1
childrenShareNoMore: run { #Round = 2 and #Flat = 2 } for 3 expect 0
inexactChildRaisesNothing: run { #Round = 4 } for 3 but 4 Round expect 0
exactChildRaisesItsParent: run { #Round = 4 } for 3 but exactly 4 Round expect 1
bitwidthIgnoresTheOverallNumber: check { max = 7 and min = -8 } for 6 expect 0
bitwidth: check { max = 15 } for 5 Int expect 0
noIntegers: run { some Int } for 0 Int expect 0
countsNeedNoIntegers: run { #Other != 0 and mul[#Other, 2] > 0 } for 3 but 0 Int expect 1
numbersPassThroughNames: run { let n = #Other | n != 1 and plus[n, 1] = 3 } for 3 but 0 Int expect 1
butHaveNoAtoms: run { let n = #Other | no n and n = none and n in Other } for 3 but 0 Int expect 1
