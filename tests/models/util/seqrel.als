open util/seqrel[E]

abstract sig E {}
one sig a, b extends E {}
fun midIdx: SeqIdx { SeqIdx - firstIdx - finalIdx }
fun ab: SeqIdx -> E { firstIdx -> a + midIdx -> b }

isSeq: check { isSeq[ab] and not isSeq[midIdx -> a] } expect 0
queries: check { elems[ab] = E and inds[ab] = SeqIdx - finalIdx and first[ab] = a and last[ab] = b } expect 0
ends: check { lastIdx[ab] = midIdx and afterLastIdx[ab] = finalIdx } expect 0
search: check { let s = add[ab, a] | idxOf[s, a] = firstIdx and lastIdxOf[s, a] = finalIdx and indsOf[s, b] = midIdx } expect 0
tests: check { hasDups[add[ab, a]] and not hasDups[ab] and isEmpty[rest[rest[ab]]] } expect 0
shortening: check { rest[ab] = firstIdx -> b and butlast[ab] = firstIdx -> a and delete[ab, firstIdx] = rest[ab] } expect 0
setAt: check { setAt[ab, firstIdx, b] = inds[ab] -> b } expect 0
insert: check { insert[ab, firstIdx, b] = firstIdx -> b + midIdx -> a + finalIdx -> b } expect 0
append: check { append[ab, ab] = add[ab, a] } expect 0
appendToNothingSkipsAPlace: check { append[ab - ab, firstIdx -> a] = midIdx -> a } expect 0
subseq: check { subseq[ab, midIdx, midIdx] = firstIdx -> b } expect 0
