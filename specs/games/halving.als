// The halving bar. A move breaks an a × b bar along a line and eats the smaller piece, or either of two equal
// ones. Whoever is left with a single square has no move, and loses.
//
//   --losing powerRatio --strategy cutToRatio --prove     proved
//   --losing powerRatio --up-to 40                        holds
//   --strategy cutToRatio --from otherRatio --up-to 40    holds
//   --losing square --up-to 10                            fails misclassified
//   --losing square --prove                               fails misclassified
//   --strategy cutToSquare --from otherRatio --up-to 10   fails stuck

sig Position { a, b: Int }

pred valid[p: Position] { p.a > 0 and p.b > 0 }

// A side of this length can be broken so that the larger piece has that one.
pred breaks[side, kept: Int] {
  some line: Int | line > 0 and line < side and kept = larger[line, minus[side, line]]
}

pred move[p, q: Position] {
  (breaks[p.a, q.a] and q.b = p.b) or (breaks[p.b, q.b] and q.a = p.a)
}

// long + 1 is short + 1 times a power of two.
pred doubled[long, short: Int] {
  some k: Int | k >= 0 and k <= 30 and plus[long, 1] = plus[short, 1] << k
}

// (a + 1) / (b + 1) is 2^k, for an integer k of either sign.
pred powerRatio[p: Position] { doubled[p.a, p.b] or doubled[p.b, p.a] }
pred otherRatio[p: Position] { not powerRatio[p] }
pred square[p: Position] { p.a = p.b }

// `cut` is the largest (short + 1) · 2^k − 1 below `long`: the next such number, 2 · cut + 1, is not below it.
pred largestBelow[cut, long, short: Int] {
  doubled[cut, short]
  cut < long
  plus[mul[2, cut], 1] >= long
}

pred cutToRatio[p, q: Position] {
  p.a > p.b implies largestBelow[q.a, p.a, p.b] else largestBelow[q.b, p.b, p.a]
}

// The strategy of Break Chomp, which here may need more than half of the bar.
pred cutToSquare[p, q: Position] { q.a = q.b }

// The same game in a pet store with a cats and b dogs: buy some of one kind, but no more than half of them.
pred buys[stock, left: Int] {
  let bought = minus[stock, left] | bought >= 1 and bought <= div[stock, 2]
}

pred shop[p, q: Position] {
  (buys[p.a, q.a] and q.b = p.b) or (buys[p.b, q.b] and q.a = p.a)
}

// `temper check` runs this, for sides up to 127. No step of it can wrap around.
sameMoves: check {
  all p, q: Position | valid[p] and valid[q] implies (move[p, q] iff shop[p, q])
} for 2 but 8 Int
