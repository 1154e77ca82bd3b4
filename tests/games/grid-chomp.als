// Classic Chomp, with the tiles as a relation.
//
//   --winning rectangle   holds
//   --losing soap   fails misclassified

enum Row { R1, R2, R3, R4 }
enum Col { C1, C2, C3, C4, C5 }

sig Position { tiles: Row -> Col }

pred valid[p: Position] {
  R1 -> C1 in p.tiles
  all r: Row, c: p.tiles[r] | (r + prevs[r]) -> (c + prevs[c]) in p.tiles
}
pred move[p, q: Position] { some r: Row, c: p.tiles[r] | q.tiles = p.tiles - (r + nexts[r]) -> (c + nexts[c]) }

pred rectangle[p: Position] { #p.tiles > 1 and p.tiles = p.tiles.Col -> Row.(p.tiles) }
pred soap[p: Position] { one p.tiles }
