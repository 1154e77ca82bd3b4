module util/time

// Instants as an ordered signature, and macros that chain actions over them.
// An action is a predicate of two instants, and a condition a predicate of one.

open util/ordering[Time]

sig Time {}

let dynamic[x] = x -> Time
let dynamicSet[x] = x -> Time

let then[a, b, t, u] = some between: Time | a[t, between] and b[between, u]

// `whileN` repeats the body from `t` at most N times, and ends at `u` with the condition false.
let while = while3
let while0[cond, body, t, u] = not cond[t] and t = u
let while1[cond, body, t, u] = cond[t] implies (some v: Time | body[t, v] and while0[cond, body, v, u]) else t = u
let while2[cond, body, t, u] = cond[t] implies (some v: Time | body[t, v] and while1[cond, body, v, u]) else t = u
let while3[cond, body, t, u] = cond[t] implies (some v: Time | body[t, v] and while2[cond, body, v, u]) else t = u
let while4[cond, body, t, u] = cond[t] implies (some v: Time | body[t, v] and while3[cond, body, v, u]) else t = u
let while5[cond, body, t, u] = cond[t] implies (some v: Time | body[t, v] and while4[cond, body, v, u]) else t = u
let while6[cond, body, t, u] = cond[t] implies (some v: Time | body[t, v] and while5[cond, body, v, u]) else t = u
let while7[cond, body, t, u] = cond[t] implies (some v: Time | body[t, v] and while6[cond, body, v, u]) else t = u
let while8[cond, body, t, u] = cond[t] implies (some v: Time | body[t, v] and while7[cond, body, v, u]) else t = u
let while9[cond, body, t, u] = cond[t] implies (some v: Time | body[t, v] and while8[cond, body, v, u]) else t = u
