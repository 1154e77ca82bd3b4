module references/answer

open game

pred sensible[m: Move] {
  m.choicen >= 0
}

run sensible for 5 Board, 4 Move
