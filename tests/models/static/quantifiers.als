// Quantifiers and connectives.
sig A { r: set A }

allOverNothingHolds: run { no A and all x: A | x != x } expect 1
someOverNothingFails: run { no A and some x: A | x = x } expect 0
noIsNotSome: check { (no x: A | some x.r) iff no r } expect 0
oneCountsTuples: check { (one x, y: A | x -> y in r) iff one r } expect 0
loneCountsTuples: check { (lone x, y: A | x -> y in r) iff lone r } expect 0
nestedOneIsDifferent: check { (one x: A | one y: A | x -> y in r) iff one r } expect 1
disjointVariables: check { (some disj x, y, z: A | some x + y + z) iff #A = 3 } expect 0
orderOfQuantifiersMatters: check { (all x: A | some y: A | y in x.r) and some A implies some y: A | all x: A | y in x.r } expect 1
innerNameShadows: check { all x: A | let x = x.r | x in A.r } expect 0
letBindsFormulas: check { let linked = some r | linked implies some A } expect 0
impliesGroupsRight: check { no A implies some A implies some none } expect 0
elseTakesTheNearestImplies: run { some A and (no A implies some r implies no r else some none) } expect 1
andBindsTighterThanOr: check { no none or some none and some none } expect 0
emptyBlockIsTrue: check {} expect 0

someSet: run { some s: set A | #s = 2 and s.r = s } expect 1
someSetMayBeEmpty: run { no A and some s: set A | no s } expect 1
someSomeMayNot: run { some s: some A | no s } expect 0
widerBoundRangesOverSubrelations: run { some t: A -> A | #t = 3 } expect 1
allSetsInACheck: check { all s: set A | s.r in A.r } expect 0
boundWithMultiplicities: check { all f: A one -> one A | f.~f = A <: iden } expect 0
