open util/relation

sig A { r: set A }

columns: check { dom[r] = r.A and ran[r] = A.r } expect 0
images: check { (total[r, A] iff r in A -> some A) and (functional[r, A] iff r in A -> lone A) and (function[r, A] iff r in A -> one A) } expect 0
preimages: check { (surjective[r, A] iff total[~r, A]) and (injective[r, A] iff functional[~r, A]) and (bijective[r, A] iff function[~r, A]) } expect 0
oneToOne: check { bijection[r, A, A] iff r in A one -> one A } expect 0
setsDoNotConfine: run { some x: A | function[r, x] and #r = 4 } expect 1
loops: check { (reflexive[r, A] iff A <: iden in r) and (irreflexive[r] iff no iden & r) } expect 0
symmetries: check { (symmetric[r] iff r = ~r) and (antisymmetric[r] iff r & ~r in iden) } expect 0
transitivity: check { transitive[r] iff r = ^r } expect 0
cycles: check { acyclic[r, A] iff irreflexive[^r] } expect 0
completeness: check { complete[r, A] iff A -> A in r + ~r + iden } expect 0
preorders: check { preorder[r, A] iff r = A <: *r } expect 0
equivalences: check { equivalence[r, A] iff preorder[r, A] and symmetric[r] } expect 0
partialOrders: check { partialOrder[r, A] iff preorder[r, A] and antisymmetric[r] } expect 0
totalOrders: check { totalOrder[r, A] iff partialOrder[r, A] and complete[r, A] } expect 0
