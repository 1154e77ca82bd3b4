// Tic-tac-toe. With best play it is a draw, and a few rules of thumb are enough for the second player to keep it.
//
// temper: draw-if undecided
//
//   --drawn blank                                     holds
//   --drawn blank --prove                             proved
//   --winning blank                                   fails misclassified
//   --lost edgeReply                                  fails misclassified
//   --winning edgeReply                               holds
//   --strategy careful --from opened --never-loses    holds
//   --strategy careful --from opened                  fails draws
//   --strategy blocks --from opened --never-loses     fails loses
//
// `temper solve tic-tac-toe.als --from edgeReply` shows the winning moves, and `temper play` takes you on.

enum Square { A1, B1, C1, A2, B2, C2, A3, B3, C3 }
enum Mark { X, O }

sig Position { board: Square -> lone Mark, turn: Mark }

pred hasLine[held: set Square] {
  A1 + B1 + C1 in held or A2 + B2 + C2 in held or A3 + B3 + C3 in held or
  A1 + A2 + A3 in held or B1 + B2 + B3 in held or C1 + C2 + C3 in held or
  A1 + B2 + C3 in held or A3 + B2 + C1 in held
}

fun free[p: Position]: set Square { Square - p.board.Mark }

// Nobody has a line. If there is no move either, the board is full, and the game is a draw.
pred undecided[p: Position] { no m: Mark | hasLine[p.board.m] }

// X begins.
pred valid[p: Position] { #p.board.X = plus[#p.board.O, p.turn = X implies 0 else 1] }

// After a line the next player has no move, and so loses.
pred move[p, q: Position] {
  undecided[p]
  some s: free[p] | q.board = p.board + s -> p.turn
  q.turn != p.turn
}

pred blank[p: Position] { no p.board }
pred opened[p: Position] { one p.board }
pred edgeReply[p: Position] { p.board = B2 -> X + B1 -> O }

fun corners: set Square { A1 + A3 + C1 + C3 }

// The free squares with which these would make a line.
fun completing[held, empty: set Square]: set Square { { s: empty | hasLine[held + s] } }

// Make a line if you can, and otherwise stop the other player's.
pred blocks[p, q: Position] {
  let played = free[p] - free[q],
      own = completing[p.board.(p.turn), free[p]],
      theirs = completing[p.board.(q.turn), free[p]] |
    some own implies played in own else (some theirs implies played in theirs)
}

// The player to move can make two threats at once, and the other has no line to make in reply.
pred canFork[p: Position] {
  some s: free[p] | let rest = free[p] - s {
    #completing[p.board.(p.turn) + s, rest] > 1
    no completing[p.board.(Mark - p.turn), rest]
  }
}

// Open in the centre or else in a corner, block, and leave no fork.
pred careful[p, q: Position] {
  blocks[p, q]
  opened[p] implies free[p] - free[q] in (B2 in free[p] implies B2 else corners)
  undecided[q] implies not canFork[q]
}
