module util/natural

// Natural numbers as the atoms of an order. An atom's value is its position, counted as an integer.

private open util/ordering[Natural] as ord

sig Natural {}
one sig Zero in Natural {}
lone sig One in Natural {}

fact {
  Zero = ord/first
  Zero.(ord/next) in One
}

fun inc[n: Natural]: lone Natural { n.(ord/next) }
fun dec[n: Natural]: lone Natural { n.(ord/prev) }

fun add[a, b: Natural]: lone Natural { { n: Natural | #ord/prevs[n] = #ord/prevs[a] fun/add #ord/prevs[b] } }
fun sub[a, b: Natural]: lone Natural { { n: Natural | #ord/prevs[a] = #ord/prevs[b] fun/add #ord/prevs[n] } }
fun mul[a, b: Natural]: lone Natural { { n: Natural | #ord/prevs[n] = #ord/prevs[a] fun/mul #ord/prevs[b] } }
fun div[a, b: Natural]: lone Natural { { n: Natural | #ord/prevs[a] = #ord/prevs[b] fun/mul #ord/prevs[n] } }

pred gt[a, b: Natural] { ord/gt[a, b] }
pred lt[a, b: Natural] { ord/lt[a, b] }
pred gte[a, b: Natural] { ord/gte[a, b] }
pred lte[a, b: Natural] { ord/lte[a, b] }

fun max[numbers: set Natural]: lone Natural { ord/max[numbers] }
fun min[numbers: set Natural]: lone Natural { ord/min[numbers] }
