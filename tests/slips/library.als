// Books are lent, reserved and returned. Time is written with `var`.
sig Book { var holder: lone Reader, var queue: set Reader }
sig Reader {}
sig Reference in Book {}
var sig Barred in Reader {}

fact noLoanOfReferenceBooks { always no Reference.holder }
fact nobodyWaitsForTheirOwnBook { always no holder & queue }

pred init { no holder and no queue and no Barred }

pred lend[b: Book, r: Reader] {
  no b.holder and r not in Barred
  holder' = holder + b -> r
  queue' = queue - b -> r
  Barred' = Barred
}

pred reserve[b: Book, r: Reader] {
  some other: Reader - r | other = b.holder and other not in Barred
  b.queue' = b.queue + r
  all c: Book - b | c.queue' = c.queue
  holder' = holder and Barred' = Barred
}

pred giveBack[b: Book] {
  some b.holder
  holder' = holder - b -> Reader
  queue' = queue
  Barred' = Barred
}

pred bar[r: Reader] {
  r not in Barred and
    (some holder.r or some queue.r)
  Barred' = Barred + r
  holder' = holder and queue' = queue
}

pred idle { holder' = holder and queue' = queue and Barred' = Barred }

fact behaviour {
  init
  always (idle or some b: Book, r: Reader | lend[b, r] or reserve[b, r] or giveBack[b] or bar[r])
}

assert barredForGood { always Barred in Barred' }
assert barredBorrowNothing { always (some Barred implies holder' :> Barred in holder) }
assert startsUnbarred { no Barred }

check barredForGood for 3 but 5 steps
check barredBorrowNothing for 3 but 5 steps
check startsUnbarred for 3 but 5 steps
