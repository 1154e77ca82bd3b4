// Parameters, aliases, and what opening a module brings along.
open lib/box[Fruit] as basket
open lib/box[Tool] as chest
open lib/box[Fruit] as again

sig Fruit {}
sig Tool {}

factsOfModulesApply: check { some basket/contents and some chest/contents } expect 0
otherArgumentsMakeAnotherModule: run { basket/Box = chest/Box } expect 0
sameArgumentsMakeTheSameModule: check { basket/Box = again/Box } expect 0
typeChoosesAmongModules: check { Fruit & contents = basket/contents } expect 0
exactParameter: check { #Fruit = 3 } expect 0
privateSignaturesHaveAtoms: run { some univ - Int - Fruit - Tool - basket/Box - chest/Box } expect 1
