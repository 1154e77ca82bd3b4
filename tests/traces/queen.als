// Time as a column. A token on a grid moves left or down, by any distance. Whoever reaches the corner wins.
open util/ordering[Time]

sig Time {}
enum Player { Red, Blue }
enum Axis { Across, Up }
one sig Game { at: Axis -> Int one -> Time, turn: Player one -> Time }

fun place[a: Axis, t: Time]: Int { Game.at[a].t }
pred home[t: Time] { all a: Axis | place[a, t] = 0 }

pred slide[t, u: Time] {
  some a: Axis {
    place[a, u] >= 0 and place[a, u] < place[a, t]
    all b: Axis - a | place[b, u] = place[b, t]
  }
  Game.turn.u != Game.turn.t
}

fact {
  Game.turn.first = Red
  all a: Axis | place[a, first] >= 0
  all t: Time - last | home[t] implies (at.(t.next) = at.t and turn.(t.next) = turn.t) else slide[t, t.next]
}

pred wins[p: Player] { some t: Time | home[t] and Game.turn.t != p }
pred diagonal[t: Time] { place[Across, t] = place[Up, t] }
pred toMove[p: Player, t: Time] { Game.turn.t = p and not home[t] }
pred mirrors[p: Player] { all t: Time - last | toMove[p, t] implies diagonal[t.next] }
pred sweeps { all t: Time - last | toMove[Red, t] implies place[Across, t.next] = 0 }
pred gentle { all t: Time - last | toMove[Blue, t] implies (some a: Axis | place[a, t.next] = 0) }
pred small[t: Time] { all a: Axis | place[a, t] <= 2 }

honest: check { not diagonal[first] and mirrors[Red] implies wins[Red] } for 4 Time, 3 Int
second: check { diagonal[first] and small[first] and not home[first] and mirrors[Blue] implies wins[Blue] } for 6 Time, 3 Int
reckless: check { place[Across, first] > 0 and sweeps implies wins[Red] } for 5 Time, 3 Int
helped: check { not diagonal[first] and mirrors[Red] and gentle implies wins[Red] } for 5 Time, 3 Int
