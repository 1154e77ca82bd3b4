module util/seqrel[elem]

// A sequence is a set of entries `index -> value`, with indices from the ordered signature `SeqIdx`.
// Nothing makes a caller pass a proper sequence, or a single index.

open util/ordering[SeqIdx] as ord

sig SeqIdx {}

// The ends of a set of indices.
private fun lowest[places: set SeqIdx]: lone SeqIdx { places - ord/nexts[places] }
private fun highest[places: set SeqIdx]: lone SeqIdx { places - ord/prevs[places] }

// Some of the entries, where they are.
private fun within[s: SeqIdx -> elem, places: set SeqIdx]: SeqIdx -> elem { places <: s }
private fun below[s: SeqIdx -> elem, i: SeqIdx]: SeqIdx -> elem { within[s, ord/prevs[i]] }
private fun above[s: SeqIdx -> elem, i: SeqIdx]: SeqIdx -> elem { within[s, ord/nexts[i]] }

// All the entries, moved by one place.
private fun movedDown[s: SeqIdx -> elem]: SeqIdx -> elem { s[ord/next] }
private fun movedUp[s: SeqIdx -> elem]: SeqIdx -> elem { s[ord/prev] }

private fun valuesAt[s: SeqIdx -> elem, places: set SeqIdx]: set elem { s[places] }

// How far an index is from the first. It is a count, so it wraps around at the bitwidth.
private fun offset[i: SeqIdx]: Int { #ord/prevs[i] }

fun firstIdx: SeqIdx { SeqIdx - SeqIdx.(ord/next) }
fun finalIdx: SeqIdx { SeqIdx - SeqIdx.(ord/prev) }

pred isSeq[s: SeqIdx -> elem] {
  s in SeqIdx -> elem
  all i: SeqIdx | lone valuesAt[s, i]
  let used = inds[s] | used.(ord/prev) in used
}
pred isEmpty[s: SeqIdx -> elem] { not some s }
pred hasDups[s: SeqIdx -> elem] { #inds[s] > #elems[s] }

fun elems[s: SeqIdx -> elem]: set elem { valuesAt[s, SeqIdx] }
fun first[s: SeqIdx -> elem]: lone elem { valuesAt[s, firstIdx] }
fun last[s: SeqIdx -> elem]: lone elem { valuesAt[s, lastIdx[s]] }

fun indsOf[s: SeqIdx -> elem, e: elem]: set SeqIdx { e[s] }
fun inds[s: SeqIdx -> elem]: set SeqIdx { indsOf[s, elem] }
fun idxOf[s: SeqIdx -> elem, e: elem]: lone SeqIdx { lowest[indsOf[s, e]] }
fun lastIdxOf[s: SeqIdx -> elem, e: elem]: lone SeqIdx { highest[indsOf[s, e]] }
fun lastIdx[s: SeqIdx -> elem]: lone SeqIdx { lastIdxOf[s, elem] }
fun afterLastIdx[s: SeqIdx -> elem]: lone SeqIdx { let unused = SeqIdx - inds[s] | lowest[unused] }

fun rest[s: SeqIdx -> elem]: SeqIdx -> elem { movedDown[s] }
fun butlast[s: SeqIdx -> elem]: SeqIdx -> elem { within[s, SeqIdx - lastIdx[s]] }

fun setAt[s: SeqIdx -> elem, i: SeqIdx, e: elem]: SeqIdx -> elem { let entry = i -> e | s ++ entry }
// A full sequence has no unused index, and so stays as it is.
fun add[s: SeqIdx -> elem, e: elem]: SeqIdx -> elem { s ++ afterLastIdx[s] -> e }
fun insert[s: SeqIdx -> elem, i: SeqIdx, e: elem]: SeqIdx -> elem { below[s, i] + i -> e + above[movedUp[s], i] }
fun delete[s: SeqIdx -> elem, i: SeqIdx]: SeqIdx -> elem { below[s, i] + movedDown[above[s, i]] }

// As in Alloy, what is appended to an empty sequence starts at the second index.
fun append[s, t: SeqIdx -> elem]: SeqIdx -> elem {
  let origin = { new, old: SeqIdx | offset[new] = offset[old] fun/add offset[lastIdx[s]] fun/add 1 } |
    s + t[origin]
}
fun subseq[s: SeqIdx -> elem, from, to: SeqIdx]: SeqIdx -> elem {
  let origin = { new, old: SeqIdx | offset[new] = offset[old] fun/sub offset[from] }, tail = ord/nexts[to] -> elem |
    (s - tail)[origin]
}
