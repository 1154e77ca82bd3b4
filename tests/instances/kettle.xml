<alloy builddate="temper 0.1.0">

<instance bitwidth="4" maxseq="4" mintrace="1" maxtrace="10" command="run run$1" filename="kettle.als" tracelength="3" backloop="1">

<sig label="seq/Int" ID="0" parentID="1" builtin="yes">
</sig>

<sig label="Int" ID="1" parentID="2" builtin="yes">
</sig>

<sig label="String" ID="3" parentID="2" builtin="yes">
</sig>

<sig label="this/Kettle" ID="4" parentID="2" one="yes">
   <atom label="Kettle$0"/>
</sig>

<sig label="univ" ID="2" builtin="yes">
</sig>

<sig label="this/Hot" ID="5" var="yes">
   <type ID="4"/>
</sig>

</instance>

<instance bitwidth="4" maxseq="4" mintrace="1" maxtrace="10" command="run run$1" filename="kettle.als" tracelength="3" backloop="1">

<sig label="seq/Int" ID="0" parentID="1" builtin="yes">
</sig>

<sig label="Int" ID="1" parentID="2" builtin="yes">
</sig>

<sig label="String" ID="3" parentID="2" builtin="yes">
</sig>

<sig label="this/Kettle" ID="4" parentID="2" one="yes">
   <atom label="Kettle$0"/>
</sig>

<sig label="univ" ID="2" builtin="yes">
</sig>

<sig label="this/Hot" ID="5" var="yes">
   <type ID="4"/>
</sig>

</instance>

<instance bitwidth="4" maxseq="4" mintrace="1" maxtrace="10" command="run run$1" filename="kettle.als" tracelength="3" backloop="1">

<sig label="seq/Int" ID="0" parentID="1" builtin="yes">
</sig>

<sig label="Int" ID="1" parentID="2" builtin="yes">
</sig>

<sig label="String" ID="3" parentID="2" builtin="yes">
</sig>

<sig label="this/Kettle" ID="4" parentID="2" one="yes">
   <atom label="Kettle$0"/>
</sig>

<sig label="univ" ID="2" builtin="yes">
</sig>

<sig label="this/Hot" ID="5" var="yes">
   <atom label="Kettle$0"/>
   <type ID="4"/>
</sig>

</instance>

<source filename="kettle.als" content="one sig Kettle {}&#x000a;var sig Hot in Kettle {}&#x000a;run { no Hot and after no Hot and after always (some Hot iff after no Hot) and after after always Hot != Hot&#x0027; }&#x000a;"/>

</alloy>
