module references/answer

open game

pred wins[p: Player] {
  min[UnplayableBoard].player = p
}

run wins for 5 Board, 4 Move
run wins for 6 Board, 5 Move
