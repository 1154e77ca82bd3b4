// Move coins one stair down. A stair can come to hold more than any did at the start.
//
//   --losing oddStairsEqual --prove     proved
//   --losing oddStairsEqual --up-to 6   holds

sig Position { low, middle, high: Int }

pred valid[p: Position] { p.low >= 0 and p.middle >= 0 and p.high >= 0 }
pred move[p, q: Position] {
  some k: Int | k > 0 and {
    (q.low = minus[p.low, k] and q.middle = p.middle and q.high = p.high) or
    (q.middle = minus[p.middle, k] and q.low = plus[p.low, k] and q.high = p.high) or
    (q.high = minus[p.high, k] and q.middle = plus[p.middle, k] and q.low = p.low)
  }
}

pred oddStairsEqual[p: Position] { p.low = p.high }
