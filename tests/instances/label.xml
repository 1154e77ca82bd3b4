<alloy builddate="temper 0.1.0">

<instance bitwidth="4" maxseq="1" mintrace="-1" maxtrace="-1" command="run labelled" filename="label.als" tracelength="1" backloop="0">

<sig label="seq/Int" ID="0" parentID="1" builtin="yes">
</sig>

<sig label="Int" ID="1" parentID="2" builtin="yes">
</sig>

<sig label="String" ID="3" parentID="2" builtin="yes">
   <atom label="&#x0022;\&#x0022;plum\&#x0022;\njam\\&#x0022;"/>
</sig>

<sig label="this/Jar" ID="4" parentID="2">
   <atom label="Jar$0"/>
</sig>

<field label="label" ID="5" parentID="4">
   <tuple> <atom label="Jar$0"/> <atom label="&#x0022;\&#x0022;plum\&#x0022;\njam\\&#x0022;"/> </tuple>
   <types> <type ID="4"/> <type ID="3"/> </types>
</field>

<field label="grams" ID="6" parentID="4">
   <tuple> <atom label="Jar$0"/> <atom label="5"/> </tuple>
   <types> <type ID="4"/> <type ID="1"/> </types>
</field>

<sig label="univ" ID="2" builtin="yes">
</sig>

<skolem label="$labelled_jar" ID="7">
   <tuple> <atom label="Jar$0"/> </tuple>
   <types> <type ID="4"/> </types>
</skolem>

</instance>

<source filename="label.als" content="sig Jar { label: String, grams: Int }&#x000a;labelled: run { some jar: Jar | jar.label = &#x0022;\&#x0022;plum\&#x0022;\njam\\&#x0022; and jar.grams = 5 } for 1&#x000a;"/>

</alloy>
