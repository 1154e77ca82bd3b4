module references/answer

open game

pred strategy {
  all m: Move | m.pre.player = One and m.pre in PlayableBoard and not square[m.pre] implies square[m.post]
}

run strategy for 5 Board, 4 Move
