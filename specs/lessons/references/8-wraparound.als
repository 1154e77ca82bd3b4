sig Board { rows, cols: Int } { rows > 0 and cols > 0 }

pred small[b: Board] {
  b.rows <= div[6, b.cols]
}

pred takesOneRow[pre, post: Board] {
  post.rows = minus[pre.rows, 1]
  post.cols = pre.cols
}

run {} for 2 but 4 Int
