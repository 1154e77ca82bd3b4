// Trains go from station to station, and wait until the next is free.

sig Station { track: some Station }
sig Train { var at: Station }

fact { all s: Station | Station in s.^track and s not in s.track }

pred drive[t: Train, to: Station] {
  to in t.at.track
  no at.to
  at' = at ++ t -> to
}
pred wait { at' = at }

fact {
  all s: Station | lone at.s
  always (wait or some t: Train, s: Station | drive[t, s])
}

// Each train can call at every station.
tour: run {
  all t: Train, s: Station | eventually t.at = s
} for exactly 3 Station, exactly 2 Train expect 1

// No two trains are ever in one station.
apart: check {
  always all s: Station | lone at.s
} for 4 expect 0
