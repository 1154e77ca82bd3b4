open util/sequence[E]

sig E {}

contentsAreUnique: check { all s, t: Seq | s.seqElems = t.seqElems implies s = t } expect 0
noGaps: run { some s: Seq | no at[s, firstIdx] and not isEmpty[s] } expect 0
queries: check { all s: Seq | first[s] = at[s, firstIdx] and last[s] = at[s, lastIdx[s]] and elems[s] = at[s, inds[s]] } expect 0
search: check { all s: Seq, e: elems[s] | idxOf[s, e] + lastIdxOf[s, e] in indsOf[s, e] } expect 0
addExtends: check { all s, t: Seq, e: E | add[s, e, t] implies startsWith[t, s] and last[t] = e and lastIdx[t] = afterLastIdx[s] } expect 0
addNeedsRoom: run { some s, t: Seq, e: E | finalIdx in inds[s] and add[s, e, t] } expect 0
restUndoesInsert: check { all s, t: Seq, e: E | insert[s, firstIdx, e, t] implies rest[t, s] } expect 0
setAtOverrides: check { all s, t: Seq, i: inds[s], e: E | setAt[s, i, e, t] implies at[t, i] = e and inds[t] = inds[s] } expect 0
appendAddsLengths: check { all s, t, u: Seq | append[s, t, u] implies #inds[u] = plus[#inds[s], #inds[t]] } expect 0
sliceIsCopied: check { all s, t: Seq, i, j: inds[s] | subseq[s, t, i, j] implies copy[t, s, i] } expect 0
duplicates: check { noDuplicates iff no s: Seq | hasDups[s] } expect 0
allExistWithRoom: run allExist for 7 Seq, 2 SeqIdx, exactly 2 E expect 1
allExistWithout: run allExist for 6 Seq, 2 SeqIdx, exactly 2 E expect 0
allWithoutDuplicates: check { allExistNoDuplicates implies #Seq = 5 } for 6 Seq, 2 SeqIdx, exactly 2 E expect 0
