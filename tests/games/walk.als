// Step up or down until zero is reached. Play can go round in circles, or climb for ever.
//
//   --strategy down --from odd --up-to 5    fails endless
//   --strategy down --from odd --prove      fails endless
//   --losing zero --up-to 9                 holds
//   --losing zero --prove                   unknown
//   --losing even --up-to 9                 fails misclassified
//   --losing even --prove                   fails misclassified
//   --winning odd --up-to 5                 fails misclassified

sig Position { n: Int }

pred valid[p: Position] { p.n >= 0 }
pred move[p, q: Position] { p.n > 0 and minus[q.n, p.n] in -1 + 1 }

pred down[p, q: Position] { q.n < p.n }
pred zero[p: Position] { p.n = 0 }
pred even[p: Position] { rem[p.n, 2] = 0 }
pred odd[p: Position] { not even[p] }
