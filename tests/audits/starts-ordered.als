// Two players take one or two stones from a heap, until it is empty.
open util/ordering[Turn]
enum Side { Me, You }
sig Turn { heap: Int, side: Side }
fact { first.heap > 0 and first.side = Me }
fact {
  all t: Turn - last | let u = t.next {
    u.side != t.side
    t.heap = 0 implies u.heap = 0 else (u.heap >= 0 and minus[t.heap, u.heap] in 1 + 2)
  }
}
pred thirds[s: Side] { all t: Turn - last | t.side = s and t.heap > 0 implies rem[t.next.heap, 3] = 0 }
pred wins[s: Side] { some t: Turn | t.side = s and t.heap > 0 and t.next.heap = 0 }

check { thirds[Me] implies wins[Me] } for 7 Turn expect 0 // gives excluded-start
check { all s: Me | thirds[s] implies wins[s] } for 7 Turn expect 0 // gives excluded-start
check { thirds[Me] and first.heap != 3 implies wins[Me] } for 7 Turn expect 0 // gives excluded-start
check { thirds[Me] and rem[first.heap, 3] != 0 implies wins[Me] } for 7 Turn expect 0
check { first.heap = 1 implies wins[Me] } for 7 Turn expect 0

// A premise about any turn is about no start in particular.
check { all t: Turn - last | t.heap = 7 implies t.next.heap > 4 } for 7 Turn expect 0
