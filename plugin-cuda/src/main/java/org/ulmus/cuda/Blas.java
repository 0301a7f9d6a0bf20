package org.ulmus.cuda;

import static jcuda.jcublas.JCublas2.cublasCreate;
import static jcuda.jcublas.JCublas2.cublasDestroy;
import static jcuda.jcublas.JCublas2.cublasDgeam;
import static jcuda.jcublas.JCublas2.cublasDgemm;
import static jcuda.jcublas.JCublas2.cublasDsyrk;
import static jcuda.jcublas.JCublas2.cublasDtrsm;

import jcuda.Pointer;
import jcuda.jcublas.cublasDiagType;
import jcuda.jcublas.cublasFillMode;
import jcuda.jcublas.cublasHandle;
import jcuda.jcublas.cublasOperation;
import jcuda.jcublas.cublasSideMode;
import jcuda.jcublas.cublasStatus;
import org.ulmus.compute.Transpose;

/** cuBLAS calls on matrices with validated dimensions. Use only within {@link CudaContext#call}. */
final class Blas {
  private final cublasHandle handle = new cublasHandle();

  Blas() {
    checkStatus(cublasCreate(handle));
  }

  void copy(CudaMatrix a, Transpose op, CudaMatrix destination) {
    geam(1, a, op, 0, destination);
  }

  void scale(double factor, CudaMatrix matrix) {
    geam(0, matrix, Transpose.NO, factor, matrix);
  }

  /** Computes C ← α op(A) + β C. A matrix whose factor is 0 is not read. */
  private void geam(double alpha, CudaMatrix a, Transpose op, double beta, CudaMatrix c) {
    if (!c.isEmpty()) {
      checkStatus(
          cublasDgeam(
              handle,
              toCublasOperation(op),
              toCublasOperation(Transpose.NO),
              c.rows(),
              c.columns(),
              createScalarPointer(alpha),
              a.getPointer(),
              a.getStride(),
              createScalarPointer(beta),
              c.getPointer(),
              c.getStride(),
              c.getPointer(),
              c.getStride()));
    }
  }

  void gemm(
      double alpha,
      CudaMatrix a,
      Transpose opA,
      CudaMatrix b,
      Transpose opB,
      double beta,
      CudaMatrix c) {
    if (a.isEmpty() || c.isEmpty()) {
      scale(beta, c);
      return;
    }
    checkStatus(
        cublasDgemm(
            handle,
            toCublasOperation(opA),
            toCublasOperation(opB),
            c.rows(),
            c.columns(),
            opA.columns(a),
            createScalarPointer(alpha),
            a.getPointer(),
            a.getStride(),
            b.getPointer(),
            b.getStride(),
            createScalarPointer(beta),
            c.getPointer(),
            c.getStride()));
  }

  void syrk(double alpha, CudaMatrix a, CudaMatrix c) {
    if (!a.isEmpty()) {
      checkStatus(
          cublasDsyrk(
              handle,
              cublasFillMode.CUBLAS_FILL_MODE_UPPER,
              toCublasOperation(Transpose.YES),
              c.rows(),
              a.rows(),
              createScalarPointer(alpha),
              a.getPointer(),
              a.getStride(),
              createScalarPointer(1),
              c.getPointer(),
              c.getStride()));
    }
  }

  void trsm(CudaMatrix r, Transpose op, CudaMatrix b) {
    if (!b.isEmpty()) {
      checkStatus(
          cublasDtrsm(
              handle,
              cublasSideMode.CUBLAS_SIDE_LEFT,
              cublasFillMode.CUBLAS_FILL_MODE_UPPER,
              toCublasOperation(op),
              cublasDiagType.CUBLAS_DIAG_NON_UNIT,
              b.rows(),
              b.columns(),
              createScalarPointer(1),
              r.getPointer(),
              r.getStride(),
              b.getPointer(),
              b.getStride()));
    }
  }

  void destroy() {
    checkStatus(cublasDestroy(handle));
  }

  static int toCublasOperation(Transpose op) {
    return op == Transpose.NO ? cublasOperation.CUBLAS_OP_N : cublasOperation.CUBLAS_OP_T;
  }

  private static Pointer createScalarPointer(double value) {
    return Pointer.to(new double[] {value});
  }

  private static void checkStatus(int code) {
    if (code != cublasStatus.CUBLAS_STATUS_SUCCESS) {
      throw CudaContext.createFailure(cublasStatus.stringFor(code));
    }
  }
}
