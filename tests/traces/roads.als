// `var`, on any graph. The players take turns to drive a car along a road, and may visit no town twice. Whoever cannot
// drive on loses.
sig Town { roads: set Town }
var sig Seen in Town {}
enum Player { Ann, Bob }
one sig Car { var at: one Town, var driver: one Player }

pred blocked { Car.at.roads in Seen }
pred drive[t: Town] {
  t in Car.at.roads - Seen
  Car.at' = t
  Seen' = Seen + t
  Car.driver' != Car.driver
}
pred park { blocked and at' = at and driver' = driver and Seen' = Seen }

fact { Seen = Car.at and Car.driver = Ann }
fact { always (park or some t: Town | drive[t]) }

pred annWins { eventually (blocked and Car.driver = Bob) }
pred seeksDeadEnd { always (Car.driver = Ann and not blocked implies after blocked) }

nearby: check { (some t: Car.at.roads - Seen | no t.roads) and seeksDeadEnd implies annWins } for 3 but 4 steps
anywhere: check { not blocked and seeksDeadEnd implies annWins } for 3 but 4 steps
