// Take up to k counters, for every k.
//
//   --losing multiple --prove    proved
//   --losing multiple --up-to 20   holds

sig Position { n, k: Int }

pred valid[p: Position] { p.n >= 0 and p.k >= 1 }
pred move[p, q: Position] { q.k = p.k and q.n < p.n and minus[p.n, q.n] <= p.k }

pred multiple[p: Position] { rem[p.n, plus[p.k, 1]] = 0 }
