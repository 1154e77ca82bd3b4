sig Board { rows, cols: Int }

fact { all b: Board | b.rows >= 0 and b.cols >= 0 }

pred breakCols[pre, post: Board, n: Int] {
  n < pre.cols
  post.cols = n
  post.rows = pre.rows
}

run breakCols for 2
