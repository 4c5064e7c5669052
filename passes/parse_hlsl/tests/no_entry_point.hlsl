void Main() {}  // error: the entry point 'main' is not defined; did you mean 'Main'?

// A missing entry point is reported at the first line.
// RUN: %S/Inputs/verify.py %s -T cs_6_0
