// Cars come to a garage. Time is a column, and the frames are a macro.
open util/ordering[Tick]

sig Tick {}
sig Bay {}
sig Car { parked: Bay lone -> Tick, owes: set Tick }
sig Van extends Car { bays: set Bay }

fact { all v: Van | some v.bays }

let same[field, t, u] { field.u = field.t }

pred arrive[t, u: Tick, c: Car, b: Bay] {
  no c.parked.t and no parked.t.b
  c not in owes.t
  parked.u = parked.t + c -> b
  owes.u = owes.t + c
}

pred pay[t, u: Tick, c: Car] {
  c in owes.t
  owes.u = owes.t - c
  same[parked, t, u]
}

pred leave[t, u: Tick, c: Car] {
  some c.parked.t
  c not in owes.t
  parked.u = parked.t - c -> Bay
  same[owes, t, u]
}

fact {
  no parked.first and no owes.first
  all u: Tick - first | let t = u.prev |
    some c: Car | pay[t, u, c] or leave[t, u, c] or some b: Bay | arrive[t, u, c, b]
}

check { all t: Tick | owes.t in parked.t.Bay } for 2 but 5 Tick
