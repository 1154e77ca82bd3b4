// The past operators, on the one trace 0, 1, 2, 1, 2, … of three states.
one sig C { var n: Int }
fact { C.n = 0 and always C.n' = (C.n = 1 implies 2 else 1) }

nothingIsBeforeTheStart: run { before some C } expect 0
beforeUndoesAfter: check { after before C.n = 0 } expect 0
onceIncludesNow: check { always once C.n = 0 } expect 0
historicallyIncludesNow: run { after historically C.n = 0 } expect 0
historicallyReachesTheStart: run { eventually historically C.n > 0 } expect 0
sinceHolds: check { always (C.n > 0 since C.n = 0) } expect 0
sinceNeedsItsRightSide: run { eventually (C.n < 3 since C.n = 3) } expect 0
triggeredNeedsNoTrigger: check { always (C.n = 3 triggered C.n < 3) } expect 0
secondLapHasAnotherPast: run { eventually (C.n = 1 and before C.n = 2) } for 3 steps expect 1
thirdLapHasAnotherPast: run { eventually (C.n = 1 and before before before before C.n = 1) } for 3 steps expect 1
firstLapIsLeftBehind: run { always eventually before C.n = 0 } for 3 steps expect 0
