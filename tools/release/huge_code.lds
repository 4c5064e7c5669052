/* The layout that huge_code.cc needs. Before any code runs, Linux reads small pages at the start of
   the file, and around each place where it fills a segment with zeros. So no huge page may be there. */
SECTIONS {
  .before_code : {
    *(.before_code)
    . = ALIGN(2M);
    HIDDEN(code_begin = .);
  }
} INSERT BEFORE .rodata;

SECTIONS {
  .after_code : {
    . = ALIGN(2M);
    HIDDEN(code_end = .);
  }
} INSERT AFTER .text;

/* These zeros of the C library's would otherwise come last, beside the validator's code. */
SECTIONS {
  __libc_freeres_ptrs : { *(__libc_freeres_ptrs) }
} INSERT BEFORE .bss;
