// `var`, with the rules in the premise and no end. A cat and a mouse take turns to step round a ring of four rooms.
enum Room { North, East, South, West }
enum Animal { Mouse, Cat }
one sig House { var room: Animal -> one Room, var turn: one Animal }

fun doors: Room -> Room { let ring = North -> East + East -> South + South -> West + West -> North | ring + ~ring }
pred caught { House.room[Cat] = House.room[Mouse] }
pred runs {
  not caught
  some r: House.room[House.turn].doors | House.room' = House.room ++ House.turn -> r
  House.turn' != House.turn
}
pred chase {
  House.turn = Mouse
  always (runs or (caught and room' = room and turn' = turn))
}

pred adjacent { House.room[Cat] in House.room[Mouse].doors }
pred flees { always (House.turn = Mouse and not caught implies after not caught) }

survives: check { flees and chase and adjacent implies always not caught } for 6 steps
escapes: check { flees and chase and adjacent implies eventually House.room[Mouse] = North } for 6 steps
cornered: check { flees and chase and not caught implies always not caught } for 6 steps
