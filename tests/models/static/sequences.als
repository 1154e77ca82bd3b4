// `seq`, and util/sequniv behind it.
abstract sig E {}
one sig a, b, c extends E {}
one sig S { s: seq E }
fun aba: Int -> E { 0 -> a + 1 -> b + 2 -> a }

noGaps: run { some S.s[1] and no S.s[0] } expect 0
lengthIsTheOverallNumber: run { #S.s = 3 } for 2 expect 0
lengthHasItsOwnScope: run { #S.s = 6 } for 2 but 6 seq expect 1
indices: check { seq/Int = 0 + 1 + 2 + 3 } expect 0
isSeq: check { isSeq[aba] and not isSeq[1 -> a] and not isSeq[0 -> a + 0 -> b] } expect 0
queries: check { aba.elems = a + b and aba.inds = 0 + 1 + 2 and aba.first = a and aba.rest.first = b and aba.last = a } expect 0
ends: check { aba.lastIdx = 2 and aba.afterLastIdx = 3 and no aba.add[c].afterLastIdx } expect 0
search: check { aba.idxOf[a] = 0 and aba.lastIdxOf[a] = 2 and aba.indsOf[a] = 0 + 2 and no aba.idxOf[c] } expect 0
tests: check { aba.hasDups and not aba.butlast.hasDups and not aba.isEmpty } expect 0
addLeavesAFullSequence: check { aba.add[c] = aba + 3 -> c and aba.add[c].add[b] = aba.add[c] } expect 0
setAt: check { aba.setAt[1, c] = 0 -> a + 1 -> c + 2 -> a } expect 0
insert: check { aba.insert[1, c] = 0 -> a + 1 -> c + 2 -> b + 3 -> a } expect 0
delete: check { aba.delete[1] = 0 -> a + 1 -> a } expect 0
appendIsCutToTheScope: check { aba.append[aba] = aba + 3 -> a } expect 0
subseq: check { aba.subseq[1, 2] = 0 -> b + 1 -> a } expect 0
deleteUndoesInsert: check { all i: S.s.inds | #S.s < 4 implies S.s.insert[i, a].delete[i] = S.s } expect 0
