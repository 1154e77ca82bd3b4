// What a field's declaration says.
sig B {}
sig A {
  plain: B, maybe: lone B, many: set B, several: some B,
  chosen: lone many,
  other: lone A - this,
  disj left, right: set B,
  own: disj set B,
  wide: B -> B,
  pairing: many one -> one several,
  both = left + right
}

unaryMeansOne: check { all a: A | one a.plain } expect 0
multiplicitiesHold: check { all a: A | lone a.maybe and some a.several } expect 0
multiplicitiesAllowNoMore: run { some a: A | no a.maybe and #a.several = 2 } expect 1
boundSeesEarlierFields: check { chosen in many } expect 0
boundSeesThis: run { some iden & other } expect 0
disjointFields: check { no left & right } expect 0
disjointFieldsOverlapAcrossOwners: run { some A.left & A.right } expect 1
disjointValues: check { all b: B | lone own.b } expect 0
widerIsUnconstrained: run { some a, b: A | no a.wide and #b.wide = 4 } expect 1
arrowMultiplicities: check { all a: A | #a.many = #a.several } expect 0
definedField: check { both = left + right } expect 0
noRowsWithoutOwner: run { no A and some many } expect 0
