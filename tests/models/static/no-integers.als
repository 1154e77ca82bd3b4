// At bitwidth 0 there are no integer atoms, but a count has enough bits for all the atoms.
sig Pebble {}

oneIsCounted: check { #Pebble > #none } for exactly 1 Pebble, 0 Int expect 0
sixAreCounted: check { #Pebble > #none } for exactly 6 Pebble, 0 Int expect 0
eightAreCounted: run { #Pebble > #none } for exactly 8 Pebble, 0 Int expect 1
aPartIsLess: run { all p: Pebble | #(Pebble - p) < #Pebble } for exactly 4 Pebble, 0 Int expect 1
pairsStillWrap: run { #(Pebble -> Pebble) < #none } for exactly 2 Pebble, 0 Int expect 1
sixteenPairsWrapToNone: run { #(Pebble -> Pebble) = #none } for exactly 4 Pebble, 0 Int expect 1
