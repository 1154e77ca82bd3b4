// Scopes that grow.
sig A {}

runNeedsOnlyItsFirstStage: run { #A < 2 } for 1..3 A expect 1
runFailsWithItsFirstStage: run { #A = 2 } for 1..3 A expect 0
checkGoesOnToACounterexample: check { #A < 3 } for 1..3 A expect 1
checkStopsAtTheEnd: check { #A < 4 } for 1..3 A expect 0
