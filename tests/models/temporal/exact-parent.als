// An exact signature with a `var` extension keeps its own atoms from its extensions, as in Alloy.
sig Seat {}
var sig Taken extends Seat {}
sig Aisle extends Seat {}
one sig Front extends Aisle {}

inexactParentShares: run { some Taken and #Aisle = 2 } for 3 expect 1
exactParentDoesNot: run { some Taken } for exactly 3 Seat expect 0
norWithStaticSiblings: run { Aisle != Front } for exactly 3 Seat expect 0
exactSiblingsKeepTheirAtoms: run { Aisle != Front } for exactly 3 Seat, exactly 2 Aisle expect 1
