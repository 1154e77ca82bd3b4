some sig Bike {}
var sig Rented, Flat in Bike {}

pred rent[b: Bike] {
  b not in Rented + Flat
  Rented' = Rented + b
  Flat' = Flat
}

pred puncture[b: Bike] {
  b in Rented - Flat
  Flat' = Flat + b
  Rented' = Rented
}

pred giveBack[b: Bike] {
  b in Rented
  Rented' = Rented - b
  Flat' = Flat
}

private pred mend[b: Bike] {
  b in Flat - Rented
  Flat' = Flat - b
  Rented' = Rented
}

fact {
  no Rented + Flat
  always some b: Bike | rent[b] or puncture[b] or giveBack[b] or mend[b]
}

run {} for 2 but 8 steps
