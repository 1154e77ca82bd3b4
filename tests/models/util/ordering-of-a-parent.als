// Alloy computes a signature with extensions from them, and an order on it follows other rules.
open util/ordering[Event]

abstract sig Event {}
sig Send, Receive extends Event {}
sig Node {}
sig Leaf extends Node {}
one sig Chain { head: set Node, link: Node -> Node }

kindsInAnyOrder: run { first in Receive and last in Send } expect 1
mayBeEmpty: run { no first } for 3 but 0 Event expect 1
isEmptyOnlyThen: run { no first } expect 0
aDirectOrderNeedNotFillItsScope: run { pred/totalOrder[Node, Chain.head, Chain.link] and #Node = 2 } expect 1
aDirectOrderMayBeEmpty: run { pred/totalOrder[Node, Chain.head, Chain.link] and no Node } expect 1
