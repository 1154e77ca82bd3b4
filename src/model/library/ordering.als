module util/ordering[exactly elem]

// A total order on all the atoms that the scope gives the signature.

private one sig Ord {
  First: set elem,
  Next: elem -> elem
}

fact { pred/totalOrder[elem, Ord.First, Ord.Next] }

fun first: one elem { Ord.First }
fun last: one elem { elem - (Ord.Next).elem }
fun next: elem -> elem { Ord.Next }
fun prev: elem -> elem { ~(Ord.Next) }

// All that lies strictly after, or before, some member of the argument.
fun nexts[e: elem]: set elem { e.^(Ord.Next) }
fun prevs[e: elem]: set elem { ^(Ord.Next).e }

pred lt[a, b: elem] { a in this/prevs[b] }
pred gt[a, b: elem] { a in this/nexts[b] }
pred lte[a, b: elem] { a = b or this/lt[a, b] }
pred gte[a, b: elem] { a = b or this/gt[a, b] }

fun larger[a, b: elem]: elem { this/lt[a, b] implies b else a }
fun smaller[a, b: elem]: elem { this/lt[a, b] implies a else b }
fun max[atoms: set elem]: lone elem { atoms - this/prevs[atoms] }
fun min[atoms: set elem]: lone elem { atoms - this/nexts[atoms] }

assert correct {
  elem = this/first + this/nexts[this/first]
  no this/prevs[this/first] + this/nexts[this/last]
  all e: elem | lone e.(Ord.Next) and lone (Ord.Next).e and e not in this/nexts[e]
}
