open util/ordering[Board]

abstract sig Player {}
one sig One, Two extends Player {}

sig Board { rows, cols: Int, player: Player }

fact { live[first] and first.player = One }

private pred live[b: Board] {
  b.rows > 0 and b.cols > 0
}

private pred breaks[pre, post: Board] {
  post.rows >= 0 and post.cols >= 0
  (post.rows < pre.rows and post.cols = pre.cols) or (post.cols < pre.cols and post.rows = pre.rows)
  post.player != pre.player
}

pred step[pre, post: Board] {
  live[pre] implies breaks[pre, post]
  else post.rows = pre.rows and post.cols = pre.cols and post.player = pre.player
}

run step for 3
