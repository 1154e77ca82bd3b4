// A subtraction game. A move takes one, three or four counters from a heap, and whoever cannot move loses.
//
//   --losing zeroOrTwo --prove                          proved
//   --strategy leaveZeroOrTwo --from other --prove      proved
//   --losing zeroOrTwo --up-to 1000                     holds
//   --losing multipleOfFive --prove                     fails misclassified
//   --strategy takeMost --from other --up-to 20         fails loses

sig Position { heap: Int }

pred valid[p: Position] { p.heap >= 0 }

pred move[p, q: Position] { minus[p.heap, q.heap] in 1 + 3 + 4 }

// The heap leaves a remainder of 0 or 2 when divided by 7.
pred zeroOrTwo[p: Position] { rem[p.heap, 7] in 0 + 2 }
pred other[p: Position] { not zeroOrTwo[p] }
pred multipleOfFive[p: Position] { rem[p.heap, 5] = 0 }

pred leaveZeroOrTwo[p, q: Position] { zeroOrTwo[q] }

pred takeMost[p, q: Position] {
  minus[p.heap, q.heap] = (p.heap >= 4 implies 4 else p.heap = 3 implies 3 else 1)
}
