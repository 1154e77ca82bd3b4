sig Account { balance: Int, fees: set Int }
sig Coin {}

run { some a: Account | a.balance = 100 } expect 1 // gives overflow
run { some a: Account | a.balance = 100 } for 3 but 8 Int expect 1
run { some a: Account | a.balance = -8 or a.balance = 7 } expect 1
run { #Coin < 0 } for 8 expect 1 // gives overflow
check { all a: Account | plus[a.balance, 1] > a.balance } expect 1 // gives overflow
check { all a: Account | plus[a.balance, 1] > 0 } expect 1

// The sum wraps for this account, but the instance does not depend on it.
run { some a: Account | a.balance = 7 and plus[a.balance, 1] != 3 } expect 1

run { some a, b: Account | a.balance = b.balance + 1 } expect 1 // gives int-set-operator
run { some a: Account | a.balance - 1 > 0 } expect 1 // gives int-set-operator
run { #Coin + #Account > 2 } expect 1 // gives int-set-operator
run { some a: Account | a.balance in 1 + 2 } expect 1
run { some a: Account | a.fees = 1 + 2 } expect 1
run { some a: Account | some a.fees - a.balance } expect 1
run { some a, b: Account | sum[a.balance + b.balance] = 1 } expect 1
run { some a, b: Account | a.balance = plus[b.balance, 1] } expect 1
