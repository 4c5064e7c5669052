// weft as a library, for compiling shaders inside an engine or an editor. See docs/c-api.md.
//
// Any number of threads may compile at once. The library prints nothing, and keeps nothing between
// calls except in a session. Bad input is a failed compilation, and so is a fault in weft itself.

#ifndef TOOLS_C_API_WEFT_H_
#define TOOLS_C_API_WEFT_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define WEFT_API __attribute__((visibility("default")))
#else
#define WEFT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// The same values as the weft command's exit status.
typedef enum WeftStatus {
  WEFT_STATUS_DONE = 0,
  WEFT_STATUS_BAD_INPUT = 1,
  WEFT_STATUS_BAD_USAGE = 2,
  WEFT_STATUS_FAULT = 70,
} WeftStatus;

typedef enum WeftSeverity {
  WEFT_SEVERITY_NOTE = 0,  // belongs to the warning or error before it
  WEFT_SEVERITY_WARNING = 1,
  WEFT_SEVERITY_ERROR = 2,
} WeftSeverity;

// Gives the contents of an included file, or returns false if there is none at `path`. weft asks
// for each place that it searches: beside each including file, innermost first, then in each -I
// folder. The bytes need to last only until the next call. The calls come on the thread that called
// weft_compile().
typedef bool (*WeftReadFile)(void* user_data, const char* path, const void** bytes, size_t* size);

// What a compilation is to give.
typedef enum WeftOutput {
  WEFT_OUTPUT_SPIRV = 0,         // the result's `words`
  WEFT_OUTPUT_PREPROCESSED = 1,  // weft_text() is the source after the preprocessor, as from -P
  WEFT_OUTPUT_TEXT = 2,  // weft_text() is the disassembly, or the unit where the pipeline ends
                         // without SPIR-V, as it does with --stop-after or --target=dxil-...
} WeftOutput;

// Compilations in one session share the work on their common headers. Each still reads its files
// anew, and gives what it would give alone. Any number of threads may use a session at once.
typedef struct WeftSession WeftSession;

WEFT_API WeftSession* weft_create_session(void);
// Accepts null. No compilation may be using the session; its results live on.
WEFT_API void weft_free_session(WeftSession* session);

// Set to zero what you do not use.
typedef struct WeftRequest {
  size_t struct_size;  // sizeof(WeftRequest), so that later versions can add fields

  // The source's name in diagnostics. Its extension tells HLSL from IR, as on the command line.
  const char* path;
  // The source. If null, it is read from `path` as an include would be.
  const void* source;
  size_t source_size;

  // DXC's flags, one word each: {"-T", "ps_6_0", "-D", "FOG=1"}. None may name an input or output.
  const char* const* arguments;
  size_t argument_count;

  WeftReadFile read_file;  // if null, includes come from the disk
  void* user_data;

  const char* pipeline;  // the text of a Lua script that returns a pipeline; if null, the stock one

  WeftSession* session;  // may be null
  WeftOutput output;
  // The folder for the reproducer of a fault in weft. If null, $WEFT_REPRODUCERS, or else none.
  const char* reproducers;
} WeftRequest;

typedef struct WeftDiagnostic {
  WeftSeverity severity;
  const char* message;
  const char* flag;  // of a warning, as "conversion" for -Wconversion; otherwise empty
  const char* path;  // empty if it has no place
  uint32_t line;     // from 1; 0 if unknown
  uint32_t column;   // in bytes, likewise
  uint32_t length;   // of the text that it is about, in bytes; 0 if unknown
} WeftDiagnostic;

// All that it points to lives until weft_free_result(). No string is null.
typedef struct WeftResult {
  WeftStatus status;

  const uint32_t* words;  // the SPIR-V module, or null if there is none
  size_t word_count;

  const WeftDiagnostic* diagnostics;
  size_t diagnostic_count;
  const char* messages;  // the diagnostics as the command would print them

  // The files that were read, the source first: what to watch for a hot reload. Set on failure too.
  const char* const* dependencies;
  size_t dependency_count;
} WeftResult;

// Never returns null.
WEFT_API const WeftResult* weft_compile(const WeftRequest* request);

// Reflection as JSON, as from -Fre, and disassembly. Both are empty if there is no module. They are
// made on first use, and live as long as the result.
WEFT_API const char* weft_reflection(const WeftResult* result);
WEFT_API const char* weft_disassembly(const WeftResult* result);

// The text that the request's `output` asked for; otherwise empty. It lives as long as the result.
WEFT_API const char* weft_text(const WeftResult* result);

// Accepts null.
WEFT_API void weft_free_result(const WeftResult* result);

// As in "0.1.0".
WEFT_API const char* weft_version(void);

#ifdef __cplusplus
}
#endif

#endif  // TOOLS_C_API_WEFT_H_
