open util/graph[N]

sig N { r: set N }

simpleTests: check { (undirected[r] iff r = ~r) and (noSelfLoops[r] iff no iden & r) and (dag[r] iff no iden & ^r) } expect 0
strong: check { stronglyConnected[r] iff N -> N in *r } expect 0
weak: check { weaklyConnected[r] iff stronglyConnected[r + ~r] } expect 0
rooted: check { all n: N | rootedAt[r, n] iff n.*r = N } expect 0
rings: check { ring[r] iff stronglyConnected[r] and r in N one -> one N } expect 0
forests: check { forest[r] iff dag[r] and r in N lone -> N } expect 0
trees: check { tree[r] iff forest[r] and weaklyConnected[r] } expect 0
rootedTrees: check { all n: N | treeRootedAt[r, n] iff tree[r] and roots[r] = n } expect 0
kindsOfNode: check { roots[r] = N - N.r and innerNodes[r] = r.N and leaves[r] = N - r.N } expect 0
