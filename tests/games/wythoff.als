// Wythoff's game: take from one heap, or equally from both. The rule needs products, which limits a proof.
//
//   --losing golden --up-to 40         holds
//   --losing golden --prove --bits 3   proved
//   --losing equal --prove             fails misclassified

sig Position { a, b: Int }

pred valid[p: Position] { p.a >= 0 and p.b >= 0 }
pred move[p, q: Position] {
  some k: Int | k > 0 and p != q and {
    (q.a = minus[p.a, k] and q.b in p.b + minus[p.b, k]) or (q.b = minus[p.b, k] and q.a = p.a)
  }
}

// x is at most d times the golden ratio.
pred below[x, d: Int] { mul[x, x] <= plus[mul[x, d], mul[d, d]] }
pred golden[p: Position] {
  let x = smaller[p.a, p.b], d = minus[larger[p.a, p.b], x] | below[x, d] and not below[plus[x, 1], d]
}
pred equal[p: Position] { p.a = p.b }
