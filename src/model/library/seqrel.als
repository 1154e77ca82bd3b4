module util/seqrel[elem]

// Sequences as relations from the ordered signature `SeqIdx` to `elem`.

open util/ordering[SeqIdx] as ord

sig SeqIdx {}

fun firstIdx: SeqIdx { ord/first }
fun finalIdx: SeqIdx { ord/last }

pred isSeq[s: SeqIdx -> elem] {
  s in SeqIdx -> lone elem
  inds[s] - inds[s].(ord/next) in firstIdx
}
pred isEmpty[s: SeqIdx -> elem] { no s }
pred hasDups[s: SeqIdx -> elem] { #elems[s] < #inds[s] }

fun elems[s: SeqIdx -> elem]: set elem { SeqIdx.s }
fun inds[s: SeqIdx -> elem]: set SeqIdx { s.elem }
fun first[s: SeqIdx -> elem]: lone elem { firstIdx.s }
fun last[s: SeqIdx -> elem]: lone elem { lastIdx[s].s }

fun lastIdx[s: SeqIdx -> elem]: lone SeqIdx { ord/max[inds[s]] }
fun afterLastIdx[s: SeqIdx -> elem]: lone SeqIdx { ord/min[SeqIdx - inds[s]] }
fun indsOf[s: SeqIdx -> elem, e: elem]: set SeqIdx { s.e }
fun idxOf[s: SeqIdx -> elem, e: elem]: lone SeqIdx { ord/min[s.e] }
fun lastIdxOf[s: SeqIdx -> elem, e: elem]: lone SeqIdx { ord/max[s.e] }

fun rest[s: SeqIdx -> elem]: SeqIdx -> elem { (ord/next).s }
fun butlast[s: SeqIdx -> elem]: SeqIdx -> elem { (SeqIdx - lastIdx[s]) <: s }

fun setAt[s: SeqIdx -> elem, i: SeqIdx, e: elem]: SeqIdx -> elem { s ++ i -> e }
fun add[s: SeqIdx -> elem, e: elem]: SeqIdx -> elem { setAt[s, afterLastIdx[s], e] }
fun insert[s: SeqIdx -> elem, i: SeqIdx, e: elem]: SeqIdx -> elem {
  ord/prevs[i] <: s + i -> e + ord/nexts[i] <: (ord/prev).s
}
fun delete[s: SeqIdx -> elem, i: SeqIdx]: SeqIdx -> elem { ord/prevs[i] <: s + (ord/next).(ord/nexts[i] <: s) }

// As in Alloy, what is appended to an empty sequence starts at the second index.
fun append[s, t: SeqIdx -> elem]: SeqIdx -> elem {
  s + { moved, i: SeqIdx | #ord/prevs[moved] = #ord/prevs[i] fun/add #ord/prevs[lastIdx[s]] fun/add 1 }.t
}
fun subseq[s: SeqIdx -> elem, from, to: SeqIdx]: SeqIdx -> elem {
  { moved, i: SeqIdx | #ord/prevs[moved] = #ord/prevs[i] fun/sub #ord/prevs[from] }.(s - ord/nexts[to] -> elem)
}
