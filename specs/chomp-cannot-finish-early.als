// The model of chomp.als with one natural mistake, which keeps every game from ending early.
// Run it, and find the mistake from the unsat core:
//
//     temper check specs/chomp-cannot-finish-early.als
//
// The answer is at the end of the file.

open util/ordering[Board]

abstract sig Player {}
one sig One, Two extends Player {}

// What is left of the bar, and whose turn it is.
abstract sig Board {
  rows, cols: one Int,
  player: one Player
}

// The soap is still there, so the game goes on.
sig PlayableBoard extends Board {} {
  this != last
  rows > 0
  cols > 0
}

// The soap is gone. An ordering uses every Board of the scope, so these also pad a short game.
sig UnplayableBoard extends Board {} {
  this.next in UnplayableBoard
  rows = 0 or cols = 0
}

abstract sig DimensionChoice {}
one sig Row, Col extends DimensionChoice {}

// A break along dimension `choiced` that leaves `choicen` rows or columns.
sig Move {
  choiced: one DimensionChoice,
  choicen: one Int,
  pre, post: one Board
} {
  choiced = Row implies {
    choicen < pre.rows
    post.rows = choicen
    post.cols = pre.cols
  }
  choiced = Col implies {
    choicen < pre.cols
    post.cols = choicen
    post.rows = pre.rows
  }
  post.player != pre.player
  pre in PlayableBoard
}

fact StartingBoard {
  first.player = One
  first.rows > 0
  first.cols > 0
}

fact Progress {
  all b: Board - last | some m: Move | m.pre = b and m.post = b.next
}

pred square[b: Board] {
  b.rows = b.cols
}

// The other player makes the move that takes the soap.
pred winner[p: Player] {
  some fatal: Move {
    fatal.pre in PlayableBoard
    fatal.post in UnplayableBoard
    fatal.pre.player != p
  }
}

pred canFinishEarly {
  #UnplayableBoard > 1
}
run canFinishEarly for 6 Board, 5 Move, 5 Int expect 0

// "Nobody moves once the soap is gone" sounds right, but `Progress` asks for a move from every
// board except the last, the padding included. So only the last board can be unplayable.
// Remove `pre in PlayableBoard` from the rules of Move.
