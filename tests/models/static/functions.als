// Calls, overloading and macros.
sig A { f: lone B }
sig B { f: lone A }

pred empty[x: one A] { no x }
fun itself[x: set A]: one A { x }
pred A.isLinked { some this.f }
fun pair[x: A, y: B]: A -> B { x -> y }
fun links: A -> B { A <: f }
fun side[x: A]: Int { 1 }
fun side[x: B]: Int { 2 }
pred twins[disj x, y: A] { x = y }
pred endless { endless }
assert mutual { all x: A | x.f.f in x }
let twice[r] = r.r
let holdsOfAll[p] { all x: A | p[x] }

parameterBoundsAddNothing: check { empty[none] } expect 0
resultBoundsAddNothing: run { #itself[A] = 2 } expect 1
disjointParametersAddNothing: check { all x: A | twins[x, x] } expect 0
runningAppliesParameterBounds: run empty expect 0
runningAppliesDisj: run twins expect 0
runningAFunction: run itself expect 1
receiver: check { all x: A | x.isLinked iff isLinked[x] } expect 0
dotFillsTheNextParameter: check { all x: A, y: B | x.pair[y] = y.(x.pair) } expect 0
extraArgumentsJoin: check { all x: A | links[x] = x.f } expect 0
overloadByArgument: check { all x: A, y: B | side[x] = 1 and side[y] = 2 } expect 0
check mutual expect 1
macro: check { twice[links + ~links] & A -> A = links.~links } expect 0
macroTakesAPredicate: check { holdsOfAll[isLinked] iff links.B = A } expect 0
