// `String` holds the literals that a command reaches.
sig Person { name: String }
pred unreached { Person.name = "Zoe" }

noLiteralsNoStrings: run { some Person } expect 0
literalsAreDistinctAtoms: check { "Ann" != "Bo" and String = "Ann" + "Bo" } expect 0
namesComeFromLiterals: check { Person.name in "Ann" } expect 0
scopePads: run { #Person.name = 3 and "Ann" in Person.name } for 3 but exactly 3 String expect 1
scopeRemovesNoLiteral: run { Person.name = "Ann" + "Bo" } for 3 but exactly 1 String expect 1
