// Alloy 4, where primes and temporal keywords are parts of names.
sig State { before, after: lone State }
pred step[s, s': State] { s.after = s' and s'.before = s }

run step expect 1
primedNameIsAnotherVariable: run { some s, s': State | s != s' } expect 1
stepsAreLinked: check { all s, s': State | step[s, s'] implies s in s.after.before } expect 0
