// Count up to a goal that the facts fix, in steps that they fix too. Play leaves the range of the starts.
//
//   --strategy keyNumbers --from zero --up-to 0   holds
//   --losing key --prove                          proved

one sig Rules { goal: Int, steps: set Int }
fact { Rules.goal = 100 and Rules.steps = { k: Int | k >= 1 and k <= 10 } }

sig Position { count: Int }

pred valid[p: Position] { p.count <= Rules.goal }
pred move[p, q: Position] { minus[q.count, p.count] in Rules.steps }

pred key[p: Position] { rem[minus[Rules.goal, p.count], 11] = 0 }
pred zero[p: Position] { p.count = 0 }
pred keyNumbers[p, q: Position] { key[q] }
