// An arrow speaks only of those tuples of a side that, alone, meet the side's own multiplicities.
sig A {}
sig B {}
sig C {}
one sig S { right: A lone -> B -> one C, left: (B -> one C) -> one A, mild: A lone -> B -> lone C }

innerArrowHolds: check { all a: A, b: B | one b.(a.(S.right)) } expect 0
outerArrowIsOff: run { some b: B, c: C | not lone S.right.c.b } expect 1
butNotWhenOneTupleIsEnough: run { one B and some c: C | not lone S.right.c.B } expect 0
onTheLeftToo: run { some b: B, c: C | not lone c.(b.(S.left)) } expect 1
loneSwitchesNothingOff: run { some b: B, c: C | not lone S.mild.c.b } expect 0
noImageIsNeeded: run { no A and #B = 2 and some C and A -> B -> C in A some -> B -> one C } expect 1
unlessOneTupleIsEnough: run { no A and one B and some C and A -> B -> C in A some -> B -> one C } expect 0
