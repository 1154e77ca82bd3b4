open util/ordering[Step]

sig Event { cause: lone Event }
sig Step extends Event {}

takesAllOfItsParent: check { Step = Event } expect 0
leavesTheRest: run { #Step = 2 and some Event - Step } for 3 but 2 Step expect 1
orderBreaksSymmetry: run { last.cause = first and no first.cause } for 3 but 2 Step expect 1
cannotBeEmpty: run {} for 3 but 0 Step expect 0
inBothDirections: run { first.cause = last and no last.cause } for 3 but 2 Step expect 1
