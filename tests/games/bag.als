// Nim on two heaps, where a move may instead refill a heap from a bag. Taking those counters again wins.
//
//   --losing equal --prove                           proved
//   --strategy restore --from unequal --prove        proved
//   --strategy restore --from unequal --up-to 5      holds

sig Position { a, b, bag: Int }

pred valid[p: Position] { p.a >= 0 and p.b >= 0 and p.bag >= 0 }
pred move[p, q: Position] {
  q.bag = p.bag implies ((q.a < p.a and q.b = p.b) or (q.b < p.b and q.a = p.a))
  else (q.bag < p.bag and q.b = p.b and plus[q.a, q.bag] = plus[p.a, p.bag])
}

pred equal[p: Position] { p.a = p.b }
pred unequal[p: Position] { not equal[p] }
pred restore[p, q: Position] { equal[q] and q.bag = p.bag }
