module util/graph[node]

// Shapes of a directed graph over all the atoms of a signature.

open util/relation as rel

pred undirected[edges: node -> node] { rel/symmetric[edges] }
pred noSelfLoops[edges: node -> node] { rel/irreflexive[edges] }
pred dag[edges: node -> node] { rel/acyclic[edges, node] }

pred rootedAt[edges: node -> node, root: node] { node in root.*edges }
pred stronglyConnected[edges: node -> node] { all n: node | rootedAt[edges, n] }
pred weaklyConnected[edges: node -> node] { stronglyConnected[edges + ~edges] }
pred ring[edges: node -> node] { stronglyConnected[edges] and rel/function[edges, node] }

pred forest[edges: node -> node] { dag[edges] and rel/injective[edges, node] }
pred tree[edges: node -> node] { forest[edges] and lone roots[edges] }
pred treeRootedAt[edges: node -> node, root: node] { forest[edges] and rootedAt[edges, root] }

fun roots[edges: node -> node]: set node { node - node.edges }
fun leaves[edges: node -> node]: set node { node - edges.node }
fun innerNodes[edges: node -> node]: set node { node - leaves[edges] }
