module util/sequence[elem]

// Sequences as atoms. An operation is a predicate on its result, since a `Seq` for that may not exist.

open util/ordering[SeqIdx] as ord

sig SeqIdx {}
sig Seq { seqElems: SeqIdx -> lone elem }

fact { all s: Seq | inds[s].(ord/prev) in inds[s] }
fact { no disj s, t: Seq | s.seqElems = t.seqElems }

fun firstIdx: SeqIdx { ord/first }
fun finalIdx: SeqIdx { ord/last }

fun at[s: Seq, i: SeqIdx]: lone elem { i.(s.seqElems) }
fun elems[s: Seq]: set elem { SeqIdx.(s.seqElems) }
fun inds[s: Seq]: set SeqIdx { s.seqElems.elem }
fun first[s: Seq]: lone elem { at[s, firstIdx] }
fun last[s: Seq]: lone elem { at[s, lastIdx[s]] }

fun lastIdx[s: Seq]: lone SeqIdx { ord/max[inds[s]] }
fun afterLastIdx[s: Seq]: lone SeqIdx { ord/min[SeqIdx - inds[s]] }
fun indsOf[s: Seq, e: elem]: set SeqIdx { s.seqElems.e }
fun idxOf[s: Seq, e: elem]: lone SeqIdx { ord/min[indsOf[s, e]] }
fun lastIdxOf[s: Seq, e: elem]: lone SeqIdx { ord/max[indsOf[s, e]] }

pred isEmpty[s: Seq] { no s.seqElems }
pred hasDups[s: Seq] { #elems[s] < #inds[s] }
pred startsWith[s, prefix: Seq] { all i: inds[prefix] | at[s, i] = at[prefix, i] }

pred rest[s, out: Seq] {
  not isEmpty[s]
  out.seqElems = (ord/next).(s.seqElems)
}
pred setAt[s: Seq, i: SeqIdx, e: elem, out: Seq] { out.seqElems = s.seqElems ++ i -> e }
pred add[s: Seq, e: elem, out: Seq] {
  startsWith[out, s]
  at[out, afterLastIdx[s]] = e
  #inds[out] = #inds[s] fun/add 1
}
pred insert[s: Seq, i: SeqIdx, e: elem, out: Seq] {
  at[out, i] = e
  all j: ord/prevs[i] | at[out, j] = at[s, j]
  all j: ord/nexts[i] | at[out, j] = at[s, j.(ord/prev)]
  #inds[out] = #inds[s] fun/add 1
}

// The index that lies as far after `start` as `i` lies after the first.
private fun shifted[i, start: SeqIdx]: lone SeqIdx {
  { j: SeqIdx | #ord/prevs[j] = #ord/prevs[i] fun/add #ord/prevs[start] }
}

pred copy[source, target: Seq, start: SeqIdx] {
  all i: inds[source] | some start and at[target, shifted[i, start]] = at[source, i]
}
pred append[s, t, out: Seq] {
  startsWith[out, s]
  copy[t, out, afterLastIdx[s]]
  #inds[out] = #inds[s] fun/add #inds[t]
}
pred subseq[s, out: Seq, from, to: SeqIdx] {
  ord/lte[from, to]
  copy[out, s, from]
  #inds[out] = #(to + ord/prevs[to] - ord/prevs[from])
}

pred noDuplicates { no s: Seq | hasDups[s] }
pred allExist {
  some s: Seq | isEmpty[s]
  all s: Seq, e: elem | finalIdx in inds[s] or (some out: Seq | this/add[s, e, out])
}
pred allExistNoDuplicates {
  noDuplicates
  some s: Seq | isEmpty[s]
  all s: Seq, e: elem - elems[s] | finalIdx in inds[s] or (some out: Seq | this/add[s, e, out])
}
