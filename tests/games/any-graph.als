// Push a token along an edge. The facts leave the graph open, so a claim is about every graph that they allow.
//
//   --winning nextToAnEnd   holds
//   --losing atAnEnd   fails misclassified

open util/graph[Node]

abstract sig Node { edges: set Node }
one sig A, B, C, D extends Node {}
fact { dag[edges] }

sig Position { token: Node }

pred valid[p: Position] {}
pred move[p, q: Position] { q.token in p.token.edges }

pred atAnEnd[p: Position] { no p.token.edges }
pred nextToAnEnd[p: Position] { some n: p.token.edges | no n.edges }
