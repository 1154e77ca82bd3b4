module lib/box[exactly Item]

one sig Box { holds: set Item }
private sig Hidden {}
fact { some Box.holds }
fun contents: set Item { Box.holds }
run { some none }
