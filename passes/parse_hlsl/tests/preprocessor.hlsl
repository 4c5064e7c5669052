// Characters, directives and includes.
// RUN: %S/Inputs/verify.py %s

//---
int a @;  // error: unexpected '@'
int b = "open;  // warning: missing terminating '"' character [-Winvalid-pp-token]
// error: unexpected end of line inside quotes
int c = 1;
int d = 2 − 1;  // error: unexpected minus sign (U+2212)
//---
#error the build is not set up  // error: the build is not set up
#warning soon to go  // warning: soon to go [-W#warnings]
#define ONE 1  // note: previous definition is here
#define ONE 2  // warning: 'ONE' macro redefined [-Wmacro-redefined]
#pragma pack_matrix(diagonal)
// warning: '#pragma pack_matrix' takes (row_major) or (column_major) [-Wignored-pragmas]
#if 1 +  // error: expected value in expression
#endif
#if 1  // error: unterminated conditional directive
//---
#include "absent.hlsli"  // error: 'absent.hlsli' file not found
//---
#include <vk/absent.h>
// error: 'vk/absent.h' file not found; weft lacks this one of DXC's headers, so name its folder with -I
//---
#include "Inputs/HEADER.hlsli"
// warning: 'Inputs/HEADER.hlsli' differs in letter case from the file '...Inputs/header.hlsli' [-Wnonportable-include-path]
//---
#define TWICE(x) ((x) + missing)  // note: expanded from macro 'TWICE'
static int a = TWICE(1);  // error: unknown name 'missing'
//---
static int a = 1x;  // error: '1x' is not a number
static int b = 09;  // error: '09' is not a number
static float c = 1.0q;  // error: '1.0q' is not a number
