// A lamp that must blink needs two states.
one sig Lamp {}
var sig Lit in Lamp {}
fact { always Lit' = Lamp - Lit }

check { always some Lit } for 1 steps expect 0 // gives inconsistent-facts
check { eventually some Lit } for 2 steps expect 0
check { always (no Lit implies after some Lit) } expect 0
check { always ((some Lit and after some Lit) implies no Lit) } expect 0 // gives vacuous-premise
