// Classic Chomp when only the first row and the first column are left. Both arms count the soap, which they
// share, and a move shortens one of them.
//
//   --losing equalArms --prove                       proved
//   --strategy mirror --from unequalArms --prove     proved
//   --strategy mirror --from unequalArms --up-to 30  holds
//   --strategy eatAnArm --from unequalArms --prove   fails loses

sig Position { across, down: Int }

pred valid[p: Position] { p.across >= 1 and p.down >= 1 }

// Biting the tile at a row and a column, both counted from 1.
pred bite[p, q: Position, row, col: Int] {
  (row = 1 and col > 1 and col <= p.across and q.across = minus[col, 1] and q.down = p.down) or
  (col = 1 and row > 1 and row <= p.down and q.down = minus[row, 1] and q.across = p.across)
}

pred move[p, q: Position] { some row, col: Int | bite[p, q, row, col] }

pred equalArms[p: Position] { p.across = p.down }
pred unequalArms[p: Position] { not equalArms[p] }

pred mirror[p, q: Position] { equalArms[q] }

pred eatAnArm[p, q: Position] { q.across = 1 or q.down = 1 }
