module util/sequniv

// The operations behind `seq`. A sequence is a set of entries `index -> value`, and an index is valid
// if it is in `seq/Int`. Nothing makes a caller pass a proper sequence, or a single index.

open util/integer as ui

// The ends of a set of indices.
private fun lowest[places: set Int]: lone Int { places - ui/nexts[places] }
private fun highest[places: set Int]: lone Int { places - ui/prevs[places] }

// Some of the entries, where they are.
private fun within[s: Int -> univ, places: set Int]: s { places <: s }
private fun valid[s: Int -> univ]: s { within[s, seq/Int] }
private fun below[s: Int -> univ, i: Int]: s { within[s, ui/prevs[i]] }
private fun above[s: Int -> univ, i: Int]: s { within[s, ui/nexts[i]] }

// All the entries, moved by one place.
private fun movedDown[s: Int -> univ]: s { s[ui/next] }
private fun movedUp[s: Int -> univ]: s { s[ui/prev] }

private fun valuesAt[s: Int -> univ, places: set Int]: set Int.s { s[places] }

pred isSeq[s: Int -> univ] {
  s in seq/Int -> univ
  all i: seq/Int | lone valuesAt[s, i]
  let used = inds[s] | (used - 0).(ui/prev) in used
}
pred isEmpty[s: Int -> univ] { not some s }
pred hasDups[s: Int -> univ] { #inds[s] > #elems[s] }

fun elems[s: Int -> univ]: set Int.s { valuesAt[s, seq/Int] }
fun first[s: Int -> univ]: lone Int.s { valuesAt[s, 0] }
fun last[s: Int -> univ]: lone Int.s { valuesAt[s, lastIdx[s]] }

fun indsOf[s: Int -> univ, e: univ]: set Int { e[s] }
fun inds[s: Int -> univ]: set Int { indsOf[s, univ] }
fun idxOf[s: Int -> univ, e: univ]: lone Int { lowest[indsOf[s, e]] }
fun lastIdxOf[s: Int -> univ, e: univ]: lone Int { highest[indsOf[s, e]] }
fun lastIdx[s: Int -> univ]: lone Int { lastIdxOf[s, univ] }
fun afterLastIdx[s: Int -> univ]: lone Int { let unused = seq/Int - inds[s] | lowest[unused] }

fun rest[s: Int -> univ]: s { valid[movedDown[s]] }
fun butlast[s: Int -> univ]: s { within[s, seq/Int - lastIdx[s]] }

fun setAt[s: Int -> univ, i: Int, e: univ]: s + seq/Int -> e { let entry = i -> e | s ++ entry }
// A full sequence has no unused index, and so stays as it is.
fun add[s: Int -> univ, e: univ]: s + seq/Int -> e { s ++ afterLastIdx[s] -> e }
fun insert[s: Int -> univ, i: Int, e: univ]: s + seq/Int -> e { valid[below[s, i] + i -> e + above[movedUp[s], i]] }
fun delete[s: Int -> univ, i: Int]: s { below[s, i] + movedDown[above[s, i]] }

// These two compute with indices, so they wrap around at the bitwidth.
fun append[s, t: Int -> univ]: s + t {
  let origin = { new, old: seq/Int | int[new] = int[old] fun/add lastIdx[s] fun/add 1 } |
    isEmpty[s] implies t else s + t[origin]
}
fun subseq[s: Int -> univ, from, to: Int]: s {
  let origin = { new, old: seq/Int | int[new] = int[old] fun/sub from }, tail = ui/nexts[to] -> univ |
    (s - tail)[origin]
}
