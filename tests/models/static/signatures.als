// Hierarchies, multiplicities, subsets and enums.
abstract sig Animal {}
sig Cat, Dog extends Animal {}
sig Kitten extends Cat {}
abstract sig Childless {}
sig Pet in Cat + Dog {}
sig Furry = Cat + Dog {}
one sig Sun {}
lone sig Moon {}
some sig Star {}
sig Small in Int {}
enum Light { Red, Amber, Green }

siblingsAreDisjoint: run { some Cat & Dog + Sun & Star } expect 0
abstractIsItsExtensions: check { Animal = Cat + Dog } expect 0
concreteIsMoreThanItsExtensions: run { some Cat - Kitten } expect 1
abstractWithoutExtensionsHasAtoms: run { some Childless } expect 1
subsetSpansParents: run { some Pet & Cat and some Pet & Dog and some Animal - Pet } expect 1
subsetStaysWithinParents: check { Pet in Animal } expect 0
unionIsExact: check { Furry = Animal } expect 0
multiplicitiesHold: check { one Sun and lone Moon and some Star } expect 0
loneMayBeEmptyAndSomeMany: run { no Moon and #Star = 3 } expect 1
subsetOfInt: run { Small = 1 + 2 } expect 1
enumIsOrderedAsWritten: check { first = Red and Red.next = Amber and last = Green and #Light = 3 } expect 0
univHoldsLiveAtomsOnly: run { no Animal + Childless + Moon and one Star and #(univ - Int) = 6 } expect 1
