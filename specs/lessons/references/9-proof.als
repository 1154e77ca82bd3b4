sig Position { rows, cols: Int }

fact { all p: Position | p.rows > 0 and p.cols > 0 }

pred lost[p: Position] {
  p.rows = p.cols
}

run lost for 1 but 6 Int
