// Mock libcuda. New memory is filled with NaN and ends at a guard page; kernels are compiled by g++.
// MOCK_GPU_COUNT, MOCK_VERSION, MOCK_CAPABILITY and MOCK_BYTES configure the mock GPU.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

#include "mock_cuda.h"

static const size_t PAGE_BYTES = 4096;
static std::mutex lock;
static std::map<char*, size_t> blocks;
static size_t bytesInUse;
static std::atomic<int> retainCount, moduleCount;
static thread_local int contextDepth;

static long getSetting(const char* name, long defaultValue) {
  return getenv(name) ? atol(getenv(name)) : defaultValue;
}
static size_t getCapacity() { return getSetting("MOCK_BYTES", 2L << 30); }
static size_t roundUpToPage(size_t bytes) { return (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES; }

bool shouldFail(const char* function) {
  return getenv("MOCK_FAIL") && !strcmp(getenv("MOCK_FAIL"), function);
}

void requireDeviceMemory(const void* start, size_t bytes) {
  REQUIRE(contextDepth > 0);
  std::lock_guard<std::mutex> guard(lock);
  auto block = blocks.upper_bound((char*) start);
  REQUIRE(block-- != blocks.begin() && (char*) start + bytes <= block->first + block->second);
}

// Threads run in reverse order, to expose a kernel that depends on their order.
static const char* KERNEL_PROLOGUE = R"(
#define __global__
#define __device__ static
typedef double Unary(double), Binary(double, double);
extern "C" Unary sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, exp, log, log1p, sqrt, erf, fabs;
extern "C" Binary pow, atan2, fmin, fmax;
static double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }
static thread_local struct { unsigned x; } blockIdx, blockDim, threadIdx;
)";
static const char* KERNEL_EPILOGUE = R"(
static_assert(sizeof(Table) <= 4096);
extern "C" void launch(unsigned blocks, unsigned threads, Table* table) {
  blockDim.x = threads;
  for (blockIdx.x = blocks; blockIdx.x-- > 0;)
    for (threadIdx.x = threads; threadIdx.x-- > 0;) run(*table);
}
)";

extern "C" {
int cuInit(unsigned) { return getSetting("MOCK_GPU_COUNT", 1) ? 0 : 100; }
// The real NVRTC asks for the driver's private tables, to use its cache.
int cuGetExportTable(void**, void*) { return 801; }
int cuDriverGetVersion(int* version) { return *version = getSetting("MOCK_VERSION", 12060), 0; }
int cuDeviceGetCount(int* count) { return *count = getSetting("MOCK_GPU_COUNT", 1), 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char* name, int length, int) { return strncpy(name, "mock GPU", length), 0; }

int cuDeviceGetAttribute(int* value, int attribute, int) {
  REQUIRE(attribute == 75 || attribute == 76);
  int capability = getSetting("MOCK_CAPABILITY", 90);
  return *value = attribute == 75 ? capability / 10 : capability % 10, 0;
}

int cuDevicePrimaryCtxRetain(void** context, int) { return retainCount++, *context = &retainCount, 0; }

int cuDevicePrimaryCtxRelease_v2(int) {
  REQUIRE(--retainCount > 0 || (blocks.empty() && moduleCount == 0));
  return 0;
}

int cuCtxPushCurrent_v2(void* context) {
  return REQUIRE(context == &retainCount && retainCount > 0), contextDepth++, 0;
}
int cuCtxPopCurrent_v2(void** context) { return REQUIRE(contextDepth-- > 0), *context = &retainCount, 0; }
int cuCtxSynchronize() { return REQUIRE(contextDepth > 0), 0; }

int cuMemGetInfo_v2(size_t* free, size_t* total) {
  REQUIRE(contextDepth > 0);
  return *total = getCapacity(), *free = getCapacity() - bytesInUse, 0;
}

int cuMemAlloc_v2(char** start, size_t bytes) {
  REQUIRE(contextDepth > 0 && bytes > 0);
  std::lock_guard<std::mutex> guard(lock);
  if (bytesInUse + bytes > getCapacity()) return 2;
  char* base = (char*) mmap(
      0, roundUpToPage(bytes) + PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(base + roundUpToPage(bytes), PAGE_BYTES, PROT_NONE);
  memset(base, 0xff, roundUpToPage(bytes));
  blocks[*start = base + roundUpToPage(bytes) - bytes] = bytes;
  bytesInUse += bytes;
  return 0;
}

int cuMemFree_v2(char* start) {
  std::lock_guard<std::mutex> guard(lock);
  REQUIRE(contextDepth > 0 && blocks.count(start));
  size_t bytes = blocks.extract(start).mapped();
  bytesInUse -= bytes;
  return munmap(start + bytes - roundUpToPage(bytes), roundUpToPage(bytes) + PAGE_BYTES);
}

int cuMemsetD8_v2(void* to, unsigned char value, size_t n) {
  return requireDeviceMemory(to, n), memset(to, value, n), 0;
}
int cuMemcpyHtoD_v2(void* to, const void* from, size_t n) {
  return requireDeviceMemory(to, n), memcpy(to, from, n), 0;
}
int cuMemcpyDtoH_v2(void* to, const void* from, size_t n) {
  return requireDeviceMemory(from, n), memcpy(to, from, n), 0;
}

// The image is the kernel's source, as returned by the mock NVRTC.
int cuModuleLoadData(void** module, const char* image) {
  REQUIRE(contextDepth > 0);
  char path[] = "/tmp/mock-cuda-XXXXXX";
  close(mkstemp(path));
  std::string command = "g++ -xc++ -pipe -w -O0 -shared -fPIC -nostdlib -o " + std::string(path) + " - -lm";
  FILE* compiler = popen(command.c_str(), "w");
  fprintf(compiler, "%s%s%s", KERNEL_PROLOGUE, image, KERNEL_EPILOGUE);
  REQUIRE(pclose(compiler) == 0 && (*module = dlopen(path, RTLD_NOW)));
  moduleCount++;
  return unlink(path);
}

int cuModuleGetFunction(void** function, void* module, const char* name) {
  REQUIRE(dlsym(module, name) && (*function = dlsym(module, "launch")));
  return 0;
}

// No dlclose: a later file may reuse the inode, and dlopen would confuse it with this module.
int cuModuleUnload(void*) { return REQUIRE(contextDepth > 0 && moduleCount-- > 0), 0; }

int cuLaunchKernel(void (*launch)(unsigned, unsigned, void*), unsigned blocks, unsigned gridY, unsigned gridZ,
                   unsigned threads, unsigned blockY, unsigned blockZ, unsigned, void* stream, void** arguments,
                   void** extra) {
  REQUIRE(contextDepth > 0 && blocks > 0 && threads > 0 && threads <= 1024);
  REQUIRE(gridY * gridZ * blockY * blockZ == 1 && !stream && !extra);
  if (shouldFail(__func__)) return 719;
  return launch(blocks, threads, arguments[0]), 0;
}
}
