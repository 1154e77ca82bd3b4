// Take one or two counters. Whoever takes the last one loses, so the player with no move has won.
//
// temper: win-if gone
//
//   --losing oneOver --prove                       proved
//   --losing oneOver --up-to 20                    holds
//   --strategy leaveOneOver --from other --prove   proved
//   --strategy leaveThrees --from other --prove    fails loses
//   --winning other --prove                        proved
//   --winning threes --prove                       proved
//   --lost oneOver --prove                         proved
//   --losing threes --prove                        fails misclassified
//   --winning large --prove                        fails misclassified
//   --drawn gone                                   fails misclassified

sig Position { n: Int }

pred valid[p: Position] { p.n >= 0 }
pred move[p, q: Position] { minus[p.n, q.n] in 1 + 2 }
pred gone[p: Position] { p.n = 0 }

pred oneOver[p: Position] { rem[p.n, 3] = 1 }
pred other[p: Position] { not oneOver[p] }
pred threes[p: Position] { rem[p.n, 3] = 0 }
pred large[p: Position] { p.n > 50 }

pred leaveOneOver[p, q: Position] { oneOver[q] }
pred leaveThrees[p, q: Position] { threes[q] }
