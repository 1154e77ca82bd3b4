// A lift and its door. Each move is an atom that points at the states before and after it.
open util/ordering[State]

sig Floor {}
enum Door { Open, Shut }
sig State { at: one Floor, door: one Door, called: set Floor }

abstract sig Move { pre, post: one State }

sig Call extends Move { from: one Floor } {
  from not in pre.called
  post.called = pre.called + from
  post.at = pre.at and post.door = pre.door
}

sig Ride extends Move { goal: one Floor } {
  goal in pre.called and pre.door = Shut
  post.at = goal
  post.door = Open
  post.called = pre.called - goal
}

sig Close extends Move {} {
  pre.door = Open
  post.door = Shut
  post.at = pre.at
  post.called = pre.called
}

fact { no first.called and first.door = Shut }
fact { all s: State - last | one m: Move | m.pre = s and m.post = s.next }

check { all s: State - last | s.next.at != s.at implies s.door = Shut } for 2 but 5 State, 4 Move
