module util/boolean

// Truth values as atoms, for use in fields.

abstract sig Bool {}
one sig True extends Bool {}
one sig False extends Bool {}

pred isTrue[b: Bool] { b in True }
pred isFalse[b: Bool] { b in False }

fun Not[b: Bool]: Bool { Bool - b }
fun And[a, b: Bool]: Bool { False in a + b implies False else True }
fun Nand[a, b: Bool]: Bool { False in a + b implies True else False }
fun Or[a, b: Bool]: Bool { True in a + b implies True else False }
fun Nor[a, b: Bool]: Bool { True in a + b implies False else True }
fun Xor[a, b: Bool]: Bool { Bool in a + b implies True else False }
