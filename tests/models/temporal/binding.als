// Variables are rigid; `let` names and arguments are read again.
sig A {}
var sig On in A {}
fact { some On and always On' = A - On }
pred laterOn[x: set A] { after x in On }

variablesAreRigid: check { all x: On | after x not in On } for 4 steps expect 0
rangeIsReadWhereItStands: check { after (all x: On | before x not in On) } for 4 steps expect 0
letIsReadAgain: check { let x = On | after x = On } for 4 steps expect 0
argumentsAreReadAgain: check { laterOn[On] } for 4 steps expect 0
primeCoversAComprehension: check { { x: A | x in On }' = A - On } for 4 steps expect 0
witnessMayChangeWithTime: run { On != A and always (some x: A | x in On) } expect 1
oneWitnessForAllTime: run { some x: A | always x in On } for 4 steps expect 0
setUnderEventually: run { eventually (some s: set A | #s = 2 and s = On) } expect 1
