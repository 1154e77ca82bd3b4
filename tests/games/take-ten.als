// Take up to ten counters. Some claims are false only far beyond any search.
//
//   --losing eleven --prove                                       proved
//   --losing elevenByFactor --prove                               proved
//   --losing elevenByQuotient --prove                             proved
//   --strategy takeRest --from other --prove                      proved
//   --strategy leaveEleven --from large --prove                   fails stuck
//   --strategy balksOnce --from other --prove                     fails stuck
//   --strategy slipsOnce --from other --prove                     fails stuck
//   --losing oneTooMany --prove                                   fails misclassified
//   --losing oneTooFew --prove                                    fails misclassified
//   --losing wrongAtTheEdge --prove                               fails misclassified
//   --strategy leaveEleven --from twenty --prove                  unknown
//   --strategy leaveEleven --from twenty --invariant other --prove   proved
//   --strategy leaveEleven --from eleven --invariant other --prove   fails loses
//   --strategy leaveEleven --from twenty --invariant large --prove   unknown
//   --losing eleven --measure size --prove                        proved
//   --losing eleven --measure taken --prove                       unknown

sig Position { n: Int }

pred valid[p: Position] { p.n >= 0 }
pred move[p, q: Position] { some k: Int | k >= 1 and k <= 10 and q.n = minus[p.n, k] }

pred eleven[p: Position] { rem[p.n, 11] = 0 }
pred elevenByFactor[p: Position] { some k: Int | p.n = mul[k, 11] }
pred elevenByQuotient[p: Position] { p.n = mul[div[p.n, 11], 11] }
pred other[p: Position] { not eleven[p] }
pred large[p: Position] { p.n > 1000000 }
pred twenty[p: Position] { p.n = 20 }
pred oneTooMany[p: Position] { eleven[p] or p.n = 123456789 }
pred oneTooFew[p: Position] { eleven[p] and p.n != 110000000 }
pred wrongAtTheEdge[p: Position] { eleven[p] or p.n = 1 << 30 }

pred leaveEleven[p, q: Position] { eleven[q] }
pred takeRest[p, q: Position] { q.n = minus[p.n, rem[p.n, 11]] }
pred balksOnce[p, q: Position] { eleven[q] and p.n != 123456789 }
pred slipsOnce[p, q: Position] { eleven[q] or (p.n = 123456789 and q.n = 123456788) }

fun size[p: Position]: Int { p.n }
fun taken[p: Position]: Int { negate[p.n] }
