// The implicit `this`, and how to escape it.
sig Node { link: lone Node } { link != this }
sig Hub extends Node { spokes: set Node } { spokes.@link in this and no link }
sig Left, Right { size: Int } { size > 0 }

fieldMeansThisDotField: run { some iden & link } expect 0
inheritedField: check { no Hub.link } expect 0
atEscapes: check { all h: Hub | h.spokes.link in h } expect 0
atAllowsSpokes: run { some Hub.spokes.link } expect 1
eachSignatureGetsTheFact: check { all l: Left, r: Right | l.size > 0 and r.size > 0 } expect 0
