module references/answer

open game

private pred cutsToOneRow[m: Move] {
  m.pre.player = One and m.pre in PlayableBoard implies m.choiced = Row and m.choicen = 1
}

pred followedUntil[b: Board] {
  all m: Move | m.pre in b.prevs implies cutsToOneRow[m]
}

run followedUntil for 5 Board, 4 Move
