// A forest.
sig Node { parent: lone Node }
sig Leaf extends Node {}
fact { no n: Node | n in n.^parent }
fact { no parent.Leaf }

pred root[n: Node] { no n.parent }
pred looped[n: Node] { n.parent = n }
pred rooted { all n: Node | looped[n] implies root[n] }

check { all n: Node | looped[n] implies root[n] } expect 0 // gives vacuous-premise
check { rooted } expect 0 // gives vacuous-premise
check { all n: Node | some n.parent implies looped[n] implies root[n] } expect 0 // gives vacuous-premise
check { all n: Node | some n.parent.parent.parent implies not root[n] } for 3 expect 0 // gives vacuous-premise
check { all n: Node | some n.parent.parent.parent implies not root[n] } for 4 expect 0
check { all l: Leaf | root[l] } for 3 but 0 Leaf expect 0 // gives vacuous-premise
check { all l: Leaf | no parent.l } expect 0

check { all n: Node | n in Leaf implies not looped[n] } expect 0 // gives unused-premise
check { some Leaf implies lone Node.parent } for 2 expect 0 // gives unused-premise
check { all n: Node | n in Leaf implies no parent.n } expect 0
check { all n: Node | root[n] implies n in Leaf } expect 1

// The cases of a conclusion need not all arise.
check { all n: Node | root[n] implies { no n.^parent and (some n.parent implies n in Leaf) } } expect 0
check { all n: Node | root[n] implies all m: n.^parent | m in Leaf } expect 0
