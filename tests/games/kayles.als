// Kayles: knock down one pin, or two that stand side by side.
//
//   --strategy mirror --from full   holds
//   --strategy mirror --from full --prove     proved
//   --losing empty --prove                    fails misclassified

enum Pin { A, B, C, D, E, F, G }

sig Position { standing: set Pin }

pred valid[p: Position] {}
pred move[p, q: Position] {
  some pin: p.standing | q.standing = p.standing - pin or
    (some pin.next & p.standing and q.standing = p.standing - pin - pin.next)
}

pred empty[p: Position] { no p.standing }
pred full[p: Position] { p.standing = Pin }
pred mirror[p, q: Position] {
  D not in q.standing
  all x, y: Pin | #prevs[x] = #nexts[y] implies (x in q.standing iff y in q.standing)
}
