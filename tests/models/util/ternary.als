open util/ternary

one sig a, b, c {}
fun t: a -> b -> c { a -> b -> c }

columns: check { dom[t] = a and mid[t] = b and ran[t] = c } expect 0
pairs: check { select12[t] = a -> b and select13[t] = a -> c and select23[t] = b -> c } expect 0
flips: check { flip12[t] = b -> a -> c and flip13[t] = c -> b -> a and flip23[t] = a -> c -> b } expect 0
