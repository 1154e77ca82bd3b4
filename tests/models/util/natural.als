open util/natural as nat

fun two: Natural { nat/inc[One] }
fun three: Natural { nat/inc[two] }
fun four: Natural { nat/inc[three] }

neighbours: check { nat/inc[Zero] = One and nat/dec[One] = Zero and no nat/dec[Zero] and no nat/inc[two] } for 3 expect 0
comparisons: check { nat/lt[Zero, One] and nat/gt[two, One] and nat/lte[One, One] and nat/gte[One, One] } expect 0
extremes: check { nat/max[Zero + One] = One and nat/min[Natural] = Zero } expect 0
sums: check { nat/add[One, two] = three and no nat/add[two, three] } for 5 expect 0
differences: check { nat/sub[three, One] = two and no nat/sub[One, two] } for 5 expect 0
products: check { nat/mul[two, two] = four } for 5 expect 0
quotients: check { nat/div[four, two] = two and no nat/div[three, two] and nat/div[Zero, Zero] = Natural } for 5 expect 0
