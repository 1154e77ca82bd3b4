// Moves of two kinds. A turn takes one coin from a purse, or two. Whoever takes the last coin loses.
open util/ordering[Round]

enum Player { Host, Guest }
sig Round { coins: Int, due: Player }
abstract sig Turn { to, from: Round } { to = from.next and to.due != from.due and to.coins >= 0 }
sig Single extends Turn {} { to.coins = minus[from.coins, 1] }
sig Double extends Turn {} { to.coins = minus[from.coins, 2] }

fact {
  first.due = Host and first.coins > 0
  all r: Round - last | r.coins > 0 implies one from.r else (r.next.coins = 0 and r.next.due = r.due)
}

pred hostWins { last.coins = 0 and last.due = Host }
pred leavesOneOver { all t: Turn | t.from.due = Host implies rem[t.to.coins, 3] = 1 }
pred doubles { all t: Turn | t.from.due = Host implies t in Double }

honest: check { rem[first.coins, 3] != 1 and leavesOneOver implies hostWins } for 6 Round, 5 Turn
narrow: check { rem[first.coins, 6] = 2 and leavesOneOver implies hostWins } for 6 Round, 5 Turn
greedy: check { first.coins = 4 and doubles implies hostWins } for 6 Round, 5 Turn
finished: check { first.coins = 5 and leavesOneOver and last.coins = 0 implies hostWins } for 6 Round, 5 Turn
