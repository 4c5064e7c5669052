// Compiles a shader from memory with weft's C API, as an engine does when a file changes.
//
//   cc hot_reload.c $(pkg-config --cflags --libs weft) -o hot_reload
//   ./hot_reload scale.spv

#include <stdio.h>
#include <string.h>
#include <weft.h>

static const char kShader[] =
    "#include \"settings.hlsli\"\n"
    "RWStructuredBuffer<uint> values;\n"
    "[numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID) {\n"
    "  values[id] = id * kScale;\n"
    "}\n";

// The engine's file system, which here holds one file.
static bool ReadFile(void* settings, const char* path, const void** bytes, size_t* size) {
  *bytes = settings;
  *size = strlen(settings);
  return strcmp(path, "settings.hlsli") == 0;
}

static bool Save(const WeftResult* result, const char* path) {
  FILE* file = fopen(path, "wb");
  if (file == NULL) return false;
  const size_t written = fwrite(result->words, sizeof(uint32_t), result->word_count, file);
  return fclose(file) == 0 && written == result->word_count;
}

static bool Reload(char* settings, const char* output) {
  const char* const arguments[] = {"-T", "cs_6_0"};
  const WeftRequest request = {
      .struct_size = sizeof(WeftRequest),
      .path = "scale.hlsl",
      .source = kShader,
      .source_size = strlen(kShader),
      .arguments = arguments,
      .argument_count = 2,
      .read_file = ReadFile,
      .user_data = settings,
  };
  const WeftResult* result = weft_compile(&request);
  for (size_t i = 0; i < result->diagnostic_count; ++i) {
    const WeftDiagnostic* diagnostic = &result->diagnostics[i];
    printf("%s, line %u: %s\n", diagnostic->path, diagnostic->line, diagnostic->message);
  }
  // An engine would hand result->words to vkCreateShaderModule.
  const bool done = result->status == WEFT_STATUS_DONE && Save(result, output);
  puts(done ? "reloaded" : "keeping the old shader");
  weft_free_result(result);
  return done;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fputs("usage: hot_reload OUTPUT.spv\n", stderr);
    return 2;
  }
  Reload("static const uint kScale = ten;", argv[1]);
  return Reload("static const uint kScale = 10;", argv[1]) ? 0 : 1;
}
