// Mock libnvrtc. The real library, at ULMUS_NVRTC, compiles every kernel, but the source is returned
// instead of its output, for the mock driver to run.
#include <dlfcn.h>

#include <cstring>
#include <string>
#include <vector>

#include "mock_cuda.h"

struct Program {
  void* handle;
  std::string source;
};

template <typename... Arguments>
static int callNvrtc(const char* name, Arguments... arguments) {
  static void* library = dlopen(getenv("ULMUS_NVRTC"), RTLD_NOW);
  REQUIRE(library);
  return ((int (*)(Arguments...)) dlsym(library, name))(arguments...);
}

static int getSourceSize(const char* function, Program* program, size_t* size) {
  REQUIRE(callNvrtc(function, program->handle, size) == 0 && *size > 1);
  return *size = program->source.size() + 1, 0;
}

extern "C" {
int nvrtcGetNumSupportedArchs(int* count) { return callNvrtc(__func__, count); }
int nvrtcGetSupportedArchs(int* targets) { return callNvrtc(__func__, targets); }

int nvrtcCreateProgram(Program** program, char* source, char* name, int count, char** headers, char** names) {
  *program = new Program{0, source};
  return callNvrtc(__func__, &(*program)->handle, source, name, count, headers, names);
}

int nvrtcDestroyProgram(Program** program) {
  int code = callNvrtc(__func__, &(*program)->handle);
  return delete *program, *program = 0, code;
}

// The output is discarded, so optimization is disabled to save time.
int nvrtcCompileProgram(Program* program, int count, char** flags) {
  std::vector<const char*> allFlags(flags, flags + count);
  allFlags.push_back("--Ofast-compile=max");
  return callNvrtc(__func__, program->handle, count + 1, allFlags.data());
}

int nvrtcGetProgramLogSize(Program* program, size_t* size) { return callNvrtc(__func__, program->handle, size); }
int nvrtcGetProgramLog(Program* program, char* log) { return callNvrtc(__func__, program->handle, log); }
int nvrtcGetCUBINSize(Program* program, size_t* size) { return getSourceSize(__func__, program, size); }
int nvrtcGetPTXSize(Program* program, size_t* size) { return getSourceSize(__func__, program, size); }
int nvrtcGetCUBIN(Program* program, char* image) { return strcpy(image, program->source.c_str()), 0; }
int nvrtcGetPTX(Program* program, char* image) { return strcpy(image, program->source.c_str()), 0; }
}
