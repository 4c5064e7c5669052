/* These objects of LLVM's and Clang's fill large tables at each start: of vector maths libraries, and
   of Clang's AVR and SPIR targets. weft names no such library and makes none of Clang's targets. */
SECTIONS {
  /DISCARD/ : {
    *libLLVMAnalysis.a:TargetLibraryInfo.cpp.o(.init_array)
    *libclangBasic.a:AVR.cpp.o(.init_array)
    *libclangBasic.a:SPIR.cpp.o(.init_array)
  }
} INSERT AFTER .bss;
