sig Book { cites: set Book }

pred show {}
pred blank {
  // To be filled in.
}
pred acyclic { no b: Book | b in b.^cites }
pred unused {}
assert nothing {}

run show expect 1
run {} expect 1
run acyclic expect 1
run blank expect 1 // gives empty-body
run { show } expect 1 // gives empty-body
run { some Book implies { /* more */ } } expect 1 // gives empty-body
check nothing expect 0 // gives empty-body
check { show } expect 0 // gives empty-body
