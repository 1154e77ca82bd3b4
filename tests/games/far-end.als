// Count up to a number beyond the range of a proof. The strategy has a move at every start, and loses from half.
//
//   --strategy any --prove      unknown
//   --strategy any --up-to 3    unknown

sig Position { n: Int }

pred valid[p: Position] { p.n >= 0 }
pred move[p, q: Position] { q.n = plus[p.n, 1] and p.n < 2000000000 }

pred any[p, q: Position] {}
