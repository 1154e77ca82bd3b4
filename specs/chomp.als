// Chomp with straight breaks. Two players take turns to snap rows or columns off a bar of
// chocolate whose top-left square is soap. Whoever takes the soap loses.
//
//     temper check specs/chomp.als
//
// An instance is one game: a sequence of boards, and a move from each board to the next.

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

// ---- Sanity checks: the model allows the games that it should ----

pred twoCanWin {
  winner[Two]
}
run twoCanWin for 6 Board, 5 Move, 5 Int expect 1

pred canFinishEarly {
  #UnplayableBoard > 1
}
run canFinishEarly for 6 Board, 5 Move, 5 Int expect 1

// ---- A strategy: hand back a square whenever that is possible ----

pred PlayerOneStrategy {
  all m: Move |
    (m.pre.player = One and m.pre in PlayableBoard and not square[m.pre]) implies square[m.post]
}
run PlayerOneStrategy for exactly 5 Board, exactly 4 Move, 4 Int expect 1

// It does not always win. The counterexample starts on a square, where Two can turn it against One.
assert StrategyWorks {
  PlayerOneStrategy implies winner[One]
}
check StrategyWorks for exactly 5 Board, exactly 4 Move, 4 Int expect 1

pred playerOneStrategyAllowsSquareStart {
  PlayerOneStrategy
  square[first]
}
run playerOneStrategyAllowsSquareStart for exactly 5 Board, exactly 4 Move, 4 Int expect 1

// From any other start it wins, in short games and in long ones on big bars.
assert NonSquareWorks {
  (PlayerOneStrategy and not square[first]) implies winner[One]
}
check NonSquareWorks for exactly 5 Board, exactly 4 Move, 4 Int expect 0
// There are thousands of starts at this scope, more than the audit of the premise tries.
// temper: allow excluded-start
NonSquareWorksAtScale: check NonSquareWorks for 8 Board, 7 Move, 7 Int expect 0

// ---- A buggy strategy: always hand back a square ----

pred PlayerOneStrategyBuggy {
  all m: Move | m.pre.player = One implies m.post.rows = m.post.cols
}

// This check passes, and for the wrong reason.
assert BuggyWorks {
  PlayerOneStrategyBuggy implies winner[One]
}
check BuggyWorks for exactly 5 Board, exactly 4 Move, 4 Int expect 0

// No break turns a square into a square, so the predicate has thrown away every game that One
// would lose. The unsat core shows the lines that clash.
pred playerOneStrategyBuggyAllowsSquareStart {
  PlayerOneStrategyBuggy
  first.rows = first.cols
}
run playerOneStrategyBuggyAllowsSquareStart for exactly 5 Board, exactly 4 Move, 4 Int expect 0
