module util/integer

// Arithmetic and comparisons. An argument that holds several integers counts as their sum.

fun plus[a, b: Int]: Int { a fun/add b }
fun add[a, b: Int]: Int { a fun/add b }
fun minus[a, b: Int]: Int { a fun/sub b }
fun sub[a, b: Int]: Int { a fun/sub b }
fun mul[a, b: Int]: Int { a fun/mul b }
fun div[a, b: Int]: Int { a fun/div b }
fun rem[a, b: Int]: Int { a fun/rem b }
fun negate[a: Int]: Int { 0 fun/sub a }

pred eq[a, b: Int] { int[a] = int[b] }
pred gt[a, b: Int] { a > b }
pred lt[a, b: Int] { a < b }
pred gte[a, b: Int] { a >= b }
pred lte[a, b: Int] { a <= b }

pred zero[a: Int] { a = 0 }
pred pos[a: Int] { a > 0 }
pred neg[a: Int] { a < 0 }
pred nonpos[a: Int] { a <= 0 }
pred nonneg[a: Int] { a >= 0 }

fun signum[a: Int]: Int { a < 0 implies -1 else a > 0 implies 1 else 0 }
fun larger[a, b: Int]: Int { a < b implies int[b] else int[a] }
fun smaller[a, b: Int]: Int { a < b implies int[a] else int[b] }

// The integers as an order, which does not wrap.

fun min: one Int { fun/min }
fun max: one Int { fun/max }
fun next: Int -> Int { fun/next }
fun prev: Int -> Int { ~fun/next }
fun nexts[a: Int]: set Int { a.^fun/next }
fun prevs[a: Int]: set Int { ^fun/next.a }
fun min[numbers: set Int]: lone Int { numbers - numbers.^fun/next }
fun max[numbers: set Int]: lone Int { numbers - ^fun/next.numbers }

// The position of an atom in a chain, and the atoms at a position.

fun elem2int[atom: univ, chain: univ -> univ]: lone Int { #(^chain.atom) }
fun int2elem[position: Int, chain: univ -> univ, atoms: set univ]: lone atoms {
  { atom: atoms | #(^chain.atom) = int[position] }
}
