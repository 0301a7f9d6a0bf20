// Mock libcublas, with naive loops. As documented, a matrix whose factor is zero is not read.
#include "mock_cuda.h"

static double scaleEntry(double factor, const double& entry) { return factor == 0 ? 0 : factor * entry; }

static double dot(const View& a, int i, const View& b, int j, int length) {
  double sum = 0;
  for (int k = 0; k < length; k++) sum += a(i, k) * b(k, j);
  return sum;
}

extern "C" {
int cublasCreate_v2(void** handle) { return *handle = malloc(1), 0; }
int cublasDestroy_v2(void* handle) { return free(handle), 0; }

int cublasDgeam(void*, int opA, int opB, int m, int n, double* alpha, double* A, int lda, double* beta, double* B,
                int ldb, double* C, int ldc) {
  REQUIRE((A != C || (!opA && lda == ldc)) && (B != C || (!opB && ldb == ldc)));
  View a(A, m, n, lda, opA), b(B, m, n, ldb, opB), c(C, m, n, ldc);
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++) c(i, j) = scaleEntry(*alpha, a(i, j)) + scaleEntry(*beta, b(i, j));
  return 0;
}

int cublasDgemm_v2(void*, int opA, int opB, int m, int n, int k, double* alpha, double* A, int lda, double* B,
                   int ldb, double* beta, double* C, int ldc) {
  View a(A, m, k, lda, opA), b(B, k, n, ldb, opB), c(C, m, n, ldc);
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++) c(i, j) = *alpha * dot(a, i, b, j, k) + scaleEntry(*beta, c(i, j));
  return 0;
}

int cublasDsyrk_v2(void*, int fill, int op, int n, int k, double* alpha, double* A, int lda, double* beta, double* C,
                   int ldc) {
  REQUIRE(fill == UPPER);
  if (shouldFail(__func__)) return 13;
  View a(A, n, k, lda, op), transposed(A, k, n, lda, !op), c(C, n, n, ldc);
  for (int j = 0; j < n; j++)
    for (int i = 0; i <= j; i++) c(i, j) = *alpha * dot(a, i, transposed, j, k) + scaleEntry(*beta, c(i, j));
  return 0;
}

int cublasDtrsm_v2(void*, int side, int fill, int op, int diagonal, int m, int n, double* alpha, double* A, int lda,
                   double* B, int ldb) {
  REQUIRE(side == LEFT && fill == UPPER && diagonal == NON_UNIT);
  View a(A, m, m, lda, op), b(B, m, n, ldb);
  for (int j = 0; j < n; j++)
    for (int step = 0; step < m; step++) {
      int i = op ? step : m - 1 - step;
      double remainder = *alpha * b(i, j);
      for (int k = op ? 0 : i + 1; k < (op ? i : m); k++) remainder -= a(i, k) * b(k, j);
      b(i, j) = remainder / a(i, i);
    }
  return 0;
}
}
