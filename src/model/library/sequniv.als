module util/sequniv

// The operations behind `seq`. A sequence maps integers to atoms; the valid indices are `seq/Int`.

open util/integer as ui

pred isSeq[s: Int -> univ] {
  s in seq/Int -> lone univ
  inds[s] - inds[s].(ui/next) in 0
}
pred isEmpty[s: Int -> univ] { no s }
pred hasDups[s: Int -> univ] { #elems[s] < #inds[s] }

fun elems[s: Int -> univ]: set Int.s { seq/Int.s }
fun inds[s: Int -> univ]: set Int { s.univ }
fun first[s: Int -> univ]: lone Int.s { 0.s }
fun last[s: Int -> univ]: lone Int.s { lastIdx[s].s }

fun lastIdx[s: Int -> univ]: lone Int { ui/max[inds[s]] }
fun afterLastIdx[s: Int -> univ]: lone Int { ui/min[seq/Int - inds[s]] }
fun indsOf[s: Int -> univ, e: univ]: set Int { s.e }
fun idxOf[s: Int -> univ, e: univ]: lone Int { ui/min[s.e] }
fun lastIdxOf[s: Int -> univ, e: univ]: lone Int { ui/max[s.e] }

fun rest[s: Int -> univ]: s { seq/Int <: (ui/next).s }
fun butlast[s: Int -> univ]: s { (seq/Int - lastIdx[s]) <: s }

fun setAt[s: Int -> univ, i: Int, e: univ]: s + seq/Int -> e { s ++ i -> e }
fun add[s: Int -> univ, e: univ]: s + seq/Int -> e { setAt[s, afterLastIdx[s], e] }
fun insert[s: Int -> univ, i: Int, e: univ]: s + seq/Int -> e {
  seq/Int <: (ui/prevs[i] <: s + i -> e + ui/nexts[i] <: (ui/prev).s)
}
fun delete[s: Int -> univ, i: Int]: s { ui/prevs[i] <: s + (ui/next).(ui/nexts[i] <: s) }

fun append[s, t: Int -> univ]: s + t {
  no s implies t else s + { moved, i: seq/Int | int[moved] = int[i] fun/add lastIdx[s] fun/add 1 }.t
}
fun subseq[s: Int -> univ, from, to: Int]: s {
  { moved, i: seq/Int | int[moved] = int[i] fun/sub from }.(s - ui/nexts[to] -> univ)
}
