enum Cell { A1, B1, C1, A2, B2, C2, A3, B3, C3 }
sig Position { xs, os: set Cell }

private fun free[p: Position]: set Cell { Cell - p.xs - p.os }
private fun corners: set Cell { A1 + C1 + A3 + C3 }

private pred line[s: set Cell] {
  B2 in s and (A1 + C3 in s or C1 + A3 in s or B1 + B3 in s or A2 + C2 in s)
  or A1 in s and (B1 + C1 in s or A2 + A3 in s)
  or C3 in s and (A3 + B3 in s or C1 + C2 in s)
}

private fun threats[p: Position]: set Cell { { c: free[p] | line[p.os + c] } }

// An answer is compared only where X is to move, and only on free cells.
fact { all p: Position | no p.xs & p.os and #p.xs = #p.os and not line[p.xs] and not line[p.os] }

pred pick[p: Position, c: Cell - p.xs - p.os] {
  some threats[p] implies c in threats[p]
  else B2 in free[p] implies c = B2
  else some corners & free[p] implies c in corners
}

run pick for 1 but 5 Int
