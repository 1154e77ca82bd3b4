// Nim on two heaps, with one pass that either player may use.
//
//   --losing paired --prove      proved
//   --losing paired --up-to 12   holds

open util/boolean

sig Position { a, b: Int, pass: Bool }

pred valid[p: Position] { gte[p.a, 0] and p.b.nonneg }
pred move[p, q: Position] {
  p != q
  q.pass = p.pass implies (q.a <= p.a and q.b <= p.b and (q.a = p.a or q.b = p.b))
  else (isTrue[p.pass] and q.a = p.a and q.b = p.b)
}

pred paired[p: Position] { div[p.a, 2] = div[p.b, 2] and (isFalse[p.pass] iff p.a = p.b) }
