// A half adder and a switch, built from util/boolean.
open util/boolean

one sig Adder { x, y, total, carry: Bool } { total = Xor[x, y] and carry = And[x, y] }
one sig Panel { readings: set Bool }

fun bit[b: Bool]: Int { b = True implies 1 else 0 }

adds: check { plus[bit[Adder.x], bit[Adder.y]] = plus[bit[Adder.total], mul[2, bit[Adder.carry]]] } expect 0
carries: run { isTrue[Adder.carry] and isFalse[Adder.total] } expect 1
anyInputShows: check { Or[Adder.total, Adder.carry] = Or[Adder.x, Adder.y] } expect 0
nandAloneMakesXor: check { let x = Adder.x, y = Adder.y, n = Nand[x, y] | Nand[Nand[x, n], Nand[y, n]] = Adder.total } expect 0
norAloneMakesAnd: check { Nor[Nor[Adder.x, Adder.x], Nor[Adder.y, Adder.y]] = Adder.carry } expect 0

// An argument need not be a single value.
testsOfASet: check { isTrue[Panel.readings] iff False not in Panel.readings } expect 0
bothTestsPass: check { (isTrue[Panel.readings] and isFalse[Panel.readings]) iff no Panel.readings } expect 0
notIsTheRest: check { Not[Panel.readings] + Panel.readings = Bool and no Not[Panel.readings] & Panel.readings } expect 0
mixedReadings: check { Xor[Panel.readings, none] = True iff #Panel.readings = 2 } expect 0
noReadings: check { no Panel.readings implies Nor[Panel.readings, none] -> Nand[Panel.readings, none] = True -> False } expect 0
