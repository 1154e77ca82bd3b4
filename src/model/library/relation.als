module util/relation

// Properties of a binary relation. A set says where a property must hold; it does not confine the relation.

fun dom[r: univ -> univ]: set r.univ { r.univ }
fun ran[r: univ -> univ]: set univ.r { univ.r }

pred total[r: univ -> univ, atoms: set univ] { all a: atoms | some a.r }
pred functional[r: univ -> univ, atoms: set univ] { all a: atoms | lone a.r }
pred function[r: univ -> univ, atoms: set univ] { all a: atoms | one a.r }

pred surjective[r: univ -> univ, atoms: set univ] { all a: atoms | some r.a }
pred injective[r: univ -> univ, atoms: set univ] { all a: atoms | lone r.a }
pred bijective[r: univ -> univ, atoms: set univ] { all a: atoms | one r.a }
pred bijection[r: univ -> univ, sources, targets: set univ] { function[r, sources] and bijective[r, targets] }

pred reflexive[r: univ -> univ, atoms: set univ] { atoms <: iden in r }
pred irreflexive[r: univ -> univ] { no r & iden }
pred symmetric[r: univ -> univ] { r = ~r }
pred antisymmetric[r: univ -> univ] { r & ~r in iden }
pred transitive[r: univ -> univ] { r.r in r }
pred acyclic[r: univ -> univ, atoms: set univ] { all a: atoms | a not in a.^r }
pred complete[r: univ -> univ, atoms: univ] { all disj a, b: atoms | a -> b in r or b -> a in r }

pred preorder[r: univ -> univ, atoms: set univ] { reflexive[r, atoms] and transitive[r] }
pred equivalence[r: univ -> univ, atoms: set univ] { preorder[r, atoms] and symmetric[r] }
pred partialOrder[r: univ -> univ, atoms: set univ] { preorder[r, atoms] and antisymmetric[r] }
pred totalOrder[r: univ -> univ, atoms: set univ] { partialOrder[r, atoms] and complete[r, atoms] }
