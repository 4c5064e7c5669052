// Uses a shader that was compiled by the build, and links the library for compiling more.

#include <stdio.h>
#include <weft.h>

#include "scale.h"

int main(void) {
  printf("scale: %zu bytes of SPIR-V from weft %s\n", sizeof(scale), weft_version());
  return 0;
}
