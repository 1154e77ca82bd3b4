module util/boolean

// Truth values as atoms, for use in fields. An argument may be empty, or hold both values.

abstract sig Bool {}
one sig True extends Bool {}
one sig False extends Bool {}

// Nothing speaks against the value, so an empty argument passes both tests.
pred isTrue[b: Bool] { no b - True }
pred isFalse[b: Bool] { no b - False }

fun Not[b: Bool]: Bool { let given = Bool & b | Bool - given }

// Each connective looks for some values among its operands, and its result depends on whether it finds them all.
private fun seek[sought, a, b: set Bool, found, missed: Bool]: Bool { no sought - a - b implies found else missed }

fun And[a, b: Bool]: Bool { seek[False, a, b, False, True] }
fun Nand[a, b: Bool]: Bool { seek[False, a, b, True, False] }
fun Or[a, b: Bool]: Bool { seek[True, a, b, True, False] }
fun Nor[a, b: Bool]: Bool { seek[True, a, b, False, True] }
fun Xor[a, b: Bool]: Bool { seek[Bool, a, b, True, False] }
