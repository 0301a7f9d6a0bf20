// Shared by the mock libraries. Their signatures follow cuda.h, cublas_api.h and cusolverDn.h.
#include <cmath>
#include <cstdio>
#include <cstdlib>

#define REQUIRE(condition) \
  ((condition) ? (void) 0 : (fprintf(stderr, "mock CUDA: %s failed in %s\n", #condition, __func__), abort()))

// Aborts unless a context is current and the bytes lie within one allocation.
void requireDeviceMemory(const void* start, size_t bytes);

// Returns whether MOCK_FAIL names this function.
bool shouldFail(const char* function);

// A bounds-checked column-major matrix in device memory, or its transpose.
struct View {
  double* data;
  long rowStride, columnStride;

  View(const double* start, int rows, int columns, int stride, bool transposed = false)
      : data((double*) start), rowStride(transposed ? stride : 1), columnStride(transposed ? 1 : stride) {
    long height = transposed ? columns : rows, width = transposed ? rows : columns;
    REQUIRE(height > 0 && width > 0 && stride >= height);
    requireDeviceMemory(start, 8 * ((width - 1) * stride + height));
  }

  double& operator()(long i, long j) const { return data[i * rowStride + j * columnStride]; }
};

enum { LEFT = 0, UPPER = 1, TRANSPOSED = 1, NON_UNIT = 0 };
