// The number doubles for ever. It would come to zero if it wrapped around.
//
//   --strategy any --from positive --up-to 3   unknown
//   --strategy any --from positive --prove     unknown
//   --winning positive --up-to 3               unknown

sig Position { n: Int }

pred valid[p: Position] {}
pred move[p, q: Position] { p.n > 0 and q.n = mul[p.n, 2] }

pred any[p, q: Position] {}
pred positive[p: Position] { p.n > 0 }
