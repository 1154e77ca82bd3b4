one sig Oven {}
var sig Open, Hot, Lit in Oven {}

pred safe {
  always no Open & Hot
}

pred warns {
  always (some Hot implies some Lit)
}

run {} for 6 steps
