// Step one or two nearer to zero, on either side of it.
//
//   --losing three --prove                 proved
//   --losing three --up-to 30              holds
//   --losing threeIfPositive --prove       fails misclassified

sig Position { x: Int }

fun abs[i: Int]: Int { i < 0 implies negate[i] else i }

pred valid[p: Position] {}
pred move[p, q: Position] { minus[abs[p.x], abs[q.x]] in 1 + 2 }

pred three[p: Position] { rem[p.x, 3] = 0 }
pred threeIfPositive[p: Position] { rem[p.x, 3] not in 1 + 2 }
