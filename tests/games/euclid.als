// Euclid's game: take a multiple of one number from the other, which stays positive.
//
//   --losing close --up-to 60                    holds
//   --strategy takeMost --from far --up-to 20    fails loses

sig Position { a, b: Int }

pred valid[p: Position] { p.a > 0 and p.b > 0 }
pred reduces[old, new, by: Int] { some k: Int | k >= 1 and new = minus[old, mul[k, by]] }
pred move[p, q: Position] { (reduces[p.a, q.a, p.b] and q.b = p.b) or (reduces[p.b, q.b, p.a] and q.a = p.a) }

pred close[p: Position] {
  let x = larger[p.a, p.b], y = smaller[p.a, p.b] | mul[x, x] < plus[mul[x, y], mul[y, y]]
}
pred far[p: Position] { not close[p] }
pred takeMost[p, q: Position] { larger[q.a, q.b] = smaller[p.a, p.b] }
