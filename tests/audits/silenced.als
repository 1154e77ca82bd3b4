// temper: allow-file overflow
sig Pile { size: Int }

// temper: allow empty-body
pred anything {}
pred blank {}
pred grown[p, q: Pile] {
  p.size = q.size + 1 // temper: allow int-set-operator
}

run { some p: Pile | p.size = 100 } expect 1
run { anything and some Pile } expect 1
run grown expect 1

-- temper: allow vacuous-premise, empty-body
check { blank and (all p: Pile | no p.size implies no Pile) } expect 0

/* temper: allow unused-premise */
check { all p: Pile | no p.size implies no Pile } expect 0 // gives vacuous-premise
run { blank and some Pile } expect 1 // gives empty-body
