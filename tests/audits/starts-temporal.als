// Jobs that wait are served one at a time.
sig Job {}
var sig Waiting in Job {}
pred serve { some j: Waiting | Waiting' = Waiting - j }
pred rest { Waiting' = Waiting }
fact { always (serve or rest) }

pred eager { always (some Waiting implies serve) }
pred prompt { after always no Waiting }

check { prompt implies eventually no Waiting } expect 0 // gives excluded-start
check { prompt and lone Waiting implies eventually no Waiting } expect 0
check { eager implies eventually no Waiting } expect 0

// A claim about one transition is meant only for the states that have it.
check { serve implies Waiting' != Waiting } expect 0
check { (serve and once some Waiting) implies Waiting' != Waiting } expect 0
