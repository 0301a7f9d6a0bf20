// Mock libcusolver, with the unblocked algorithms and LAPACK's layout of the results.
#include <cstring>

#include "mock_cuda.h"

static const int WORKSPACE_SIZE = 100;

static void prepareWorkspace(double* workspace, int size, int* info) {
  REQUIRE(size >= WORKSPACE_SIZE);
  requireDeviceMemory(workspace, 8L * size);
  requireDeviceMemory(info, sizeof *info);
  *info = 0;
  memset(workspace, 0xff, 8L * size);
}

// Applies reflector k, whose vector is 1 followed by the subdiagonal entries, to a column.
static void applyReflector(const View& q, int m, int k, double tau, double* column) {
  const double* v = &q(0, k);
  double projection = column[k];
  for (int i = k + 1; i < m; i++) projection += v[i] * column[i];
  column[k] -= tau * projection;
  for (int i = k + 1; i < m; i++) column[i] -= tau * projection * v[i];
}

extern "C" {
int cusolverDnCreate(void** handle) { return *handle = malloc(1), 0; }
int cusolverDnDestroy(void* handle) { return free(handle), 0; }
int cusolverDnDpotrf_bufferSize(void*, int, int, double*, int, int* size) { return *size = WORKSPACE_SIZE, 0; }
int cusolverDnDgeqrf_bufferSize(void*, int, int, double*, int, int* size) { return *size = WORKSPACE_SIZE, 0; }

int cusolverDnDormqr_bufferSize(void*, int, int, int, int, int, double*, int, double*, double*, int, int* size) {
  return *size = WORKSPACE_SIZE, 0;
}

int cusolverDnDpotrf(void*, int fill, int n, double* A, int lda, double* workspace, int size, int* info) {
  REQUIRE(fill == UPPER);
  prepareWorkspace(workspace, size, info);
  View a(A, n, n, lda);
  for (int j = 0; j < n; j++)
    for (int i = 0; i <= j; i++) {
      double remainder = a(i, j);
      for (int k = 0; k < i; k++) remainder -= a(k, i) * a(k, j);
      if (i == j && !(remainder > 0)) return *info = j + 1, 0;
      a(i, j) = i == j ? sqrt(remainder) : remainder / a(i, i);
    }
  return 0;
}

int cusolverDnDgeqrf(void*, int m, int n, double* A, int lda, double* TAU, double* workspace, int size, int* info) {
  REQUIRE(m >= n);
  prepareWorkspace(workspace, size, info);
  if (shouldFail(__func__)) return *info = -4, 0;
  View a(A, m, n, lda), tau(TAU, n, 1, n);
  for (int k = 0; k < n; k++) {
    double squaredNorm = 0, diagonal = a(k, k);
    for (int i = k + 1; i < m; i++) squaredNorm += a(i, k) * a(i, k);
    tau(k, 0) = 0;
    if (squaredNorm == 0) continue;
    a(k, k) = -copysign(sqrt(diagonal * diagonal + squaredNorm), diagonal);
    tau(k, 0) = (a(k, k) - diagonal) / a(k, k);
    for (int i = k + 1; i < m; i++) a(i, k) /= diagonal - a(k, k);
    for (int j = k + 1; j < n; j++) applyReflector(a, m, k, tau(k, 0), &a(0, j));
  }
  return 0;
}

int cusolverDnDormqr(void*, int side, int op, int m, int n, int count, double* A, int lda, double* TAU, double* C,
                     int ldc, double* workspace, int size, int* info) {
  REQUIRE(side == LEFT && count <= m);
  prepareWorkspace(workspace, size, info);
  View q(A, m, count, lda), tau(TAU, count, 1, count), c(C, m, n, ldc);
  for (int j = 0; j < n; j++)
    for (int step = 0; step < count; step++) {
      int k = op == TRANSPOSED ? step : count - 1 - step;
      applyReflector(q, m, k, tau(k, 0), &c(0, j));
    }
  return 0;
}
}
