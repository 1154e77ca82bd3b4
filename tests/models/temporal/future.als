// The future operators, on the one trace 0, 1, 2, 1, 2, …
one sig C { var n: Int }
fact { C.n = 0 and always C.n' = (C.n = 1 implies 2 else 1) }

commandsReadTheFirstState: check { C.n = 0 } expect 0
primesGoRoundTheLoop: check { C.n' = 1 and C.n'' = 2 and C.n''' = 1 } expect 0
afterIsAPrime: check { after after C.n = 2 } expect 0
semicolon: check { C.n = 0; C.n = 1; C.n = 2 } expect 0
alwaysIncludesNow: run { always C.n > 0 } expect 0
eventuallyIncludesNow: check { eventually C.n = 0 } expect 0
infinitelyOften: check { always eventually C.n = 2 } expect 0
prefixIsNotRevisited: run { always eventually C.n = 0 } expect 0
forEverInTheEnd: check { eventually always C.n > 0 } expect 0
untilHolds: check { C.n < 2 until C.n = 2 } expect 0
untilNeedsItsRightSide: run { C.n < 3 until C.n = 3 } expect 0
untilNeedsItsLeftSide: run { C.n = 0 until C.n = 2 } expect 0
releasesNeedNotRelease: check { C.n = 3 releases C.n < 3 } expect 0
releasesIncludesTheRelease: run { C.n = 2 releases C.n < 2 } expect 0
