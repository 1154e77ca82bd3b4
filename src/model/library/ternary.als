module util/ternary

// The columns of a ternary relation: one alone, two together, or all with two swapped.

fun dom[r: univ -> univ -> univ]: set r.univ.univ { r.univ.univ }
fun mid[r: univ -> univ -> univ]: set univ.r.univ { univ.r.univ }
fun ran[r: univ -> univ -> univ]: set univ.(univ.r) { univ.(univ.r) }

fun select12[r: univ -> univ -> univ]: r.univ { r.univ }
fun select23[r: univ -> univ -> univ]: univ.r { univ.r }
fun select13[r: univ -> univ -> univ]: r.univ.univ -> univ.(univ.r) {
  { a: this/dom[r], c: univ.(a.r) }
}

fun flip12[r: univ -> univ -> univ]: univ.r.univ -> r.univ.univ -> univ.(univ.r) {
  { b: mid[r], a: this/dom[r], c: b.(a.r) }
}
fun flip13[r: univ -> univ -> univ]: univ.(univ.r) -> univ.r.univ -> r.univ.univ {
  { c: this/ran[r], b: mid[r], a: r.c.b }
}
fun flip23[r: univ -> univ -> univ]: r.univ.univ -> univ.(univ.r) -> univ.r.univ {
  { a: this/dom[r], c: this/ran[r], b: a.r.c }
}
