// Classic Chomp on two rows. A move picks a tile and eats it with all tiles below it and to its right. The
// top left tile is soap, and whoever is left with it loses.
//
//   --losing oneMoreOnTop --prove                       proved
//   --strategy restoreStep --from notOneMore --prove    proved
//   --losing oneMoreOnTop --up-to 30                    holds
//   --losing evenRows --up-to 10                        fails misclassified
//   --strategy biteCorner --from evenRows --prove       fails loses

sig Position { top, bottom: Int }

pred valid[p: Position] { p.top >= 1 and p.bottom >= 0 and p.bottom <= p.top }

pred move[p, q: Position] {
  (q.top = p.top and q.bottom < p.bottom) or (q.top < p.top and q.bottom = smaller[p.bottom, q.top])
}

pred oneMoreOnTop[p: Position] { p.top = plus[p.bottom, 1] }
pred notOneMore[p: Position] { not oneMoreOnTop[p] }
pred evenRows[p: Position] { p.top = p.bottom }

pred restoreStep[p, q: Position] { oneMoreOnTop[q] }

// Eat a single tile. On a rectangle that is the right move, but only once.
pred biteCorner[p, q: Position] {
  plus[q.top, q.bottom] = minus[plus[p.top, p.bottom], 1]
}
