// With -flegacy-macro-expansion an argument is expanded before it is pasted.
// RUN: weft -T cs_6_0 -P -Fi - -flegacy-macro-expansion -WX %s | FileCheck %s

#define JOIN(a, b) a##b
#define JOIN(a, b) a##b
#define TEXT(a) #a
#define SLOT 3
#define PAIR 1, 2
#define ALL(name, values) int name##_all[] = {values}; #name TEXT(name##x)
#define FIXED(unused) fi##xed
#define CALL(n) JOIN##n(x, SLOT)
#define ONLY_T3 JOIN(t, SLOT)
#define ONLY(n) t##n

// CHECK: t3 t33 3 fixed x3
JOIN(t, SLOT) JOIN(ONLY_T3, SLOT) JOIN(, SLOT) FIXED(1) CALL()

// CHECK: int light_all[] = {1, 2}; "NAME" "lightx"
#define NAME light
ALL(NAME, PAIR)

// CHECK: t4
#if JOIN(1, SLOT) == 13
ONLY(4)
#endif
