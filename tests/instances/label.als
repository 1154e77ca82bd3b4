sig Jar { label: String, grams: Int }
labelled: run { some jar: Jar | jar.label = "\"plum\"\njam\\" and jar.grams = 5 } for 1
