// The relational operators, on a fixed path a, b, c.
abstract sig N { r: set N }
one sig a, b, c extends N {}
fact { r = a -> b + b -> c }

join: check { a.r = b and r.c = b and r.r = a -> c and no c.r } expect 0
boxJoinTakesArgumentsInOrder: check { (a -> r)[a, b] = c and r[a] = a.r } expect 0
transpose: check { ~r = b -> a + c -> b } expect 0
closure: check { ^r = r + a -> c } expect 0
reflexiveClosureCoversIntegers: check { *r = ^r + iden and 3 -> 3 in *r } expect 0
restrictions: check { a <: r = a -> b and r :> c = b -> c } expect 0
override: check { r ++ a -> c = a -> c + b -> c } expect 0
overrideGoesByTheFirstColumn: check { (a -> r) ++ (a -> c -> c) = a -> c -> c } expect 0
overrideOnSetsIsUnion: check { a ++ b = a + b } expect 0
differenceGroupsLeft: check { N - a + a = N } expect 0
intersectionBindsTighterThanUnion: check { a + b & c = a } expect 0
conditional: check { (some r implies a else b) = a and (no r implies a else b) = b } expect 0
comprehension: check { { x, y: N | x in y.r } = ~r and { disj x, y: N | some x + y } = N -> N - iden } expect 0
laterBoundsSeeEarlierVariables: check { { x: N, y: x.r | some y } = r } expect 0
negatedComparisons: check { a != b and a not in b and a !in b and a not = b } expect 0
disjointness: check { disj[a, b, c] and not disj[a + b, c, b] } expect 0
partialInjection: check { r in N lone -> lone N } expect 0
notTotal: run { r in N -> one N } expect 0
nestedArrows: check { a -> r in a -> ((a + b) one -> one (b + c)) } expect 0
nestedArrowsApplyToEmptyImages: run { a -> r in N -> ((a + b) -> one N) } expect 0
totalOrder: check { pred/totalOrder[N, a + none, r + none -> none] and not pred/totalOrder[N, b + none, r + none -> none] } expect 0
