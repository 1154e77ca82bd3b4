// What may vary, and what holds in every state.
sig Fixed { var link: lone Fixed, home: one Fixed } { link != this }
var sig Marked in Fixed {}
var sig Guest {}
var sig Vip extends Guest {}
var one sig Token {}
sig Anyone = Fixed + Guest {}
fact { no Marked }

factsReadTheFirstState: run { after some Marked } expect 1
staticPartsStay: check { always (Fixed' = Fixed and home' = home) } for 2 but 3 steps expect 0
declarationsHoldAlways: check { always (Marked in Fixed and link in Fixed -> lone Fixed and one Token) } for 2 but 3 steps expect 0
signatureFactsHoldAlways: run { eventually some iden & link } for 2 but 3 steps expect 0
atomsComeAndGo: run { some Guest; no Guest; some Guest } expect 1
scopeCoversTheWholeTrace: run { some Guest and some Guest' - Guest } for 1 but 3 steps expect 0
atomsKeepTheirExtension: run { some Vip & (Guest - Vip)' } for 2 but 3 steps expect 0
atomsKeepTheirFamily: run { some Guest & Token' } for 2 but 3 steps expect 0
singletonMayChange: run { Token' != Token } expect 1
unionFollows: run { Anyone' != Anyone } expect 1
univFollows: run { univ' != univ and iden' != iden } expect 1
