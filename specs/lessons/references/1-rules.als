sig Board { rows, cols: Int }

pred breakCols[pre, post: Board, n: Int] {
  n < pre.cols
  post.cols = n
  post.rows = pre.rows
}

run breakCols for 2
