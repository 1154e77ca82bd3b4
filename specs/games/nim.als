// Nim on three heaps. A move takes any number of counters from one heap, and whoever cannot move loses.
//
//   --losing balanced --prove                         proved
//   --strategy balance --from unbalanced --up-to 12   holds
//   --losing evenTotal --up-to 5                      fails misclassified

enum Heap { A, B, C }

sig Position { size: Heap -> one Int }

pred valid[p: Position] { all h: Heap | p.size[h] >= 0 }

pred move[p, q: Position] {
  some h: Heap | q.size[h] < p.size[h] and all other: Heap - h | q.size[other] = p.size[other]
}

// Each binary digit is set in an even number of heaps.
pred balanced[p: Position] {
  all k: Int | k >= 0 and k <= 30 implies rem[(sum h: Heap | rem[p.size[h] >> k, 2]), 2] = 0
}
pred unbalanced[p: Position] { not balanced[p] }
pred evenTotal[p: Position] { rem[(sum h: Heap | p.size[h]), 2] = 0 }

pred balance[p, q: Position] { balanced[q] }
