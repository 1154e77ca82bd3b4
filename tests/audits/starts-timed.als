// Fields that end in a point of time. Doors can be shut, but never opened.
open util/ordering[Time]
sig Time {}
sig Door {}
one sig House { ajar: Door -> Time }
fact { all t: Time - last | House.ajar.(t.next) in House.ajar.t }

pred aired { all t: Time | some House.ajar.t }

check { aired implies some House.ajar.last } expect 0 // gives excluded-start
check { aired and some House.ajar.first implies some House.ajar.last } expect 0
