// Orders pass through a kitchen. An ordered signature owns what changes, and the step is a premise.
open util/ordering[Shift]

sig Dish {}
sig Cook { trainer: lone Cook }
sig Shift {
  ordered, served: set Dish,
  making: Cook -> lone Dish,
  busy: set Cook
} {
  busy = making.Dish
}

fact { no c: Cook | c in c.^trainer }

pred opening[s: Shift] { no s.ordered and no s.served and no s.making }

pred order[s, t: Shift, d: Dish] {
  d not in s.ordered + s.served + Cook.(s.making)
  t.ordered = s.ordered + d
  t.served = s.served
  t.making = s.making
}

pred take[s, t: Shift, c: Cook, d: Dish] {
  d in s.ordered
  c not in s.busy
  t.making[c] = d
  all other: Cook - c | t.making[other] = s.making[other]
  t.ordered = s.ordered - d and t.served = s.served
}

pred serve[s, t: Shift, c: Cook] {
  c in s.busy
  t.served = s.served + s.making[c]
  t.making = s.making - c -> Dish
  t.ordered = s.ordered
}

pred closed[s, t: Shift] { t.ordered = s.ordered and t.served = s.served and t.making = s.making }

pred service {
  opening[first]
  all s: Shift | s != last implies let t = s.next {
    s.served = Dish implies closed[s, t]
    else some c: Cook, d: Dish | order[s, t, d] or take[s, t, c, d] or serve[s, t, c]
  }
}

check { service implies no last.served & last.ordered } for 2 but 6 Shift
