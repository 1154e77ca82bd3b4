sig Position { rows, cols: Int }

// The sides are kept far below the largest integer, so that no fair answer wraps around.
fact { all p: Position | p.rows > 0 and p.rows <= 31 and p.cols > 0 and p.cols <= 31 }

private pred doubled[small, big: Int] {
  some n: Int | n >= 0 and n <= 30 and big = small << n
}

pred lost[p: Position] {
  doubled[plus[p.rows, 1], plus[p.cols, 1]] or doubled[plus[p.cols, 1], plus[p.rows, 1]]
}

run lost for 1 but 11 Int
