// A walker leans by up to two, and then a gust adds up to one. Whoever starts a turn further than three from the rope falls.
//
//   --strategy upright --from standing --never-loses --prove     proved
//   --strategy upright --from standing --never-loses             holds
//   --strategy upright --from standing --prove                   fails endless
//   --strategy leansRight --from standing --never-loses --prove  fails loses
//   --strategy upright --from centred --never-loses --prove      proved
//   --drawn standing --prove                                     proved
//   --lost fallen --up-to 9                                      holds

enum Mover { Walker, Gust }

sig Position { lean: Int, mover: Mover }

pred within[k, most: Int] { k <= most and k >= negate[most] }

pred valid[p: Position] {}
pred move[p, q: Position] {
  not fallen[p] and q.mover != p.mover
  within[minus[q.lean, p.lean], p.mover = Walker implies 2 else 1]
}

pred standing[p: Position] { p.mover = Walker and within[p.lean, 3] }
pred centred[p: Position] { p.mover = Walker and p.lean = 0 }
pred fallen[p: Position] { p.mover = Walker and not standing[p] }

pred upright[p, q: Position] { within[q.lean, 2] }
pred leansRight[p, q: Position] { q.lean >= p.lean }
