// Classic Chomp on any staircase of up to five rows. A move picks a tile and eats it with all tiles below it
// and to its right. The top left tile is soap, and whoever is left with it loses.
//
// It is sometimes said that biting (2,2) wins whenever the first row and the first column are equally long.
// A hook, which has nothing but those two, refutes that: it has no tile at (2,2), and it is a losing position.
//
//   --winning rectangle --up-to 7                           holds
//   --strategy biteTwoTwo --from square --up-to 5           holds
//   --strategy biteTwoTwo --from equalArms --up-to 5        fails stuck
//   --winning equalArms --up-to 5                           fails misclassified
//   --strategy biteTwoTwo --from thickEqualArms --up-to 5   holds
//   --strategy biteTwoTwo --from rectangle --up-to 5        fails stuck

enum Row { R1, R2, R3, R4, R5 }

// The number of tiles in each row.
sig Position { tiles: Row -> one Int }

pred valid[p: Position] {
  p.tiles[R1] >= 1
  all r: Row | p.tiles[r] >= 0
  all r: Row - R1 | p.tiles[r] <= p.tiles[r.prev]
}

// Biting in a row so that `kept` tiles are left of it.
pred bite[p, q: Position, row: Row, kept: Int] {
  kept < p.tiles[row]
  all r: row.prevs | q.tiles[r] = p.tiles[r]
  all r: row + row.nexts | q.tiles[r] = smaller[p.tiles[r], kept]
}

pred move[p, q: Position] { some row: Row | bite[p, q, row, q.tiles[row]] }

fun width[p: Position]: Int { p.tiles[R1] }
fun height[p: Position]: Int { #{ r: Row | p.tiles[r] > 0 } }

pred moreThanSoap[p: Position] { width[p] > 1 or height[p] > 1 }
pred rectangle[p: Position] { moreThanSoap[p] and p.tiles[Row] in 0 + width[p] }
pred equalArms[p: Position] { moreThanSoap[p] and width[p] = height[p] }
pred square[p: Position] { rectangle[p] and equalArms[p] }
pred thickEqualArms[p: Position] { equalArms[p] and p.tiles[R2] >= 2 }

// Bite (2,2) if it is there, and from then on keep the arms equal.
pred biteTwoTwo[p, q: Position] {
  p.tiles[R2] >= 2 implies bite[p, q, R2, 1]
  width[q] = height[q]
}
