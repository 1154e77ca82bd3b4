// An instance is a lasso, and `steps` counts its states.
one sig C { var n: Int }
pred counts { C.n = 0 and always C.n' = plus[C.n, 1] }
pred countsTo[k: Int] { C.n = 0 and always C.n' = (C.n = k implies k else plus[C.n, 1]) }

enoughStates: run { countsTo[3] } for 4 steps expect 1
tooFewStates: run { countsTo[3] } for 3 steps expect 0
defaultIsTen: run { countsTo[9] } for 5 Int expect 1
defaultIsNoMore: run { countsTo[10] } for 5 Int expect 0
shortTracesUnroll: run { countsTo[0] } for 3..4 steps expect 1
exactSteps: run { countsTo[1] } for exactly 3 steps expect 1
noLassoSoEveryCheckHolds: check { counts implies some none } expect 0
wrappingClosesTheLoop: run counts for 2 Int, 4 steps expect 1
noFrameConditions: run { C.n' != C.n } expect 1
oneStateRepeats: run { C.n' != C.n } for 1 steps expect 0
