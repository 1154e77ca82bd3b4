one sig Kettle {}
var sig Hot in Kettle {}
run { no Hot and after no Hot and after always (some Hot iff after no Hot) and after after always Hot != Hot' }
