// Every guest has a chair of their own, so there must be enough chairs.
sig Chair {}
sig Guest { seat: Chair }
fact { all disj a, b: Guest | a.seat != b.seat }

check { lone Guest } for exactly 3 Guest, 2 Chair expect 0 // gives inconsistent-facts
check { some Guest implies lone Guest } for exactly 3 Guest, 2 Chair expect 0 // gives inconsistent-facts
check { #Guest <= #Chair } for exactly 3 Guest, 3 Chair expect 0
check { lone Guest } for exactly 3 Guest, 3 Chair expect 1
run {} for exactly 3 Guest, 2 Chair expect 0
