open util/time

one sig C { n: Int one -> Time, marks: dynamicSet[C] }
pred up[t, u: Time] { u = t.next and C.n.u = plus[C.n.t, 1] }
pred isLow[t: Time] { C.n.t < 2 }

dynamicSetVaries: run { some C.marks.first and no C.marks.last } expect 1
thenChains: check { then[up, up, first, last] implies C.n.last = plus[C.n.first, 2] } expect 0
thenNeedsTheInstants: run { then[up, up, first, last] } for 2 expect 0
whileEndsWithItsConditionFalse: check { C.n.first = 0 and while[isLow, up, first, last] implies C.n.last = 2 } expect 0
whileRepeats: run { C.n.first = 0 and while2[isLow, up, first, last] } expect 1
whileIsBounded: run { C.n.first = 0 and while1[isLow, up, first, last] } expect 0
