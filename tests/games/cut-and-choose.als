// Each player takes one of two purses of any size. The richer one wins, and equal sums are a draw.
//
// temper: win-if ahead, draw-if level
//
//   --winning unequal --prove                              proved
//   --drawn equal --prove                                  proved
//   --winning fresh --prove                                fails misclassified
//   --strategy heavier --from fresh --never-loses --prove  proved
//   --strategy heavier --from fresh --prove                fails draws

enum Purse { Red, Blue }

// `lead` is what the player to move is ahead by.
sig Position { coins: Purse -> one Int, left: set Purse, lead: Int }

pred valid[p: Position] { all u: Purse | p.coins[u] >= 0 }
pred move[p, q: Position] {
  q.coins = p.coins
  some u: p.left | q.left = p.left - u and q.lead = negate[plus[p.lead, p.coins[u]]]
}
pred ahead[p: Position] { p.lead > 0 }
pred level[p: Position] { p.lead = 0 }

pred fresh[p: Position] { p.left = Purse and level[p] }
pred equal[p: Position] { fresh[p] and p.coins[Red] = p.coins[Blue] }
pred unequal[p: Position] { fresh[p] and not equal[p] }

pred heavier[p, q: Position] { all u: q.left | p.coins[u] <= p.coins[p.left - q.left] }
