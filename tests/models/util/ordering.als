open util/ordering[T]

sig T {}
fun second: T { first.next }

scopeIsExact: check { #T = 3 } expect 0
emptyOrderHasNoInstance: run {} for 0 expect 0
singleAtom: check { first = last and no T.next } for 1 expect 0
ends: check { no first.prev and no last.next and first.*next = T and prev = ~(T <: next) } expect 0
strictNeighbours: check { nexts[first] = T - first and prevs[last] = T - last and nexts[second + last] = last } expect 0
comparisons: check { all a, b: T | (lt[a, b] iff gt[b, a]) and (lte[a, b] iff not gt[a, b]) and (gte[a, b] iff lte[b, a]) } expect 0
ltFollowsNext: check { lt[first, second] and not lt[second, second] } expect 0
emptyIsBelowAndAbove: check { lt[T - T, first] and gt[T - T, last] } expect 0
largerAndSmaller: check { larger[first, second] = second and smaller[last, second] = second } expect 0
extremes: check { max[T - last] = second and min[T - first] = second and no max[T - T] } expect 0
addsAnAtomToUniv: check { one univ - T - Int } expect 0
