package org.ulmus.cuda;

import static jcuda.jcusolver.JCusolverDn.cusolverDnCreate;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDestroy;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDgeqrf;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDgeqrf_bufferSize;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDormqr;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDormqr_bufferSize;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDpotrf;
import static jcuda.jcusolver.JCusolverDn.cusolverDnDpotrf_bufferSize;

import java.util.function.ToIntFunction;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;
import jcuda.jcublas.cublasFillMode;
import jcuda.jcublas.cublasSideMode;
import jcuda.jcusolver.cusolverDnHandle;
import jcuda.jcusolver.cusolverStatus;
import org.ulmus.compute.Transpose;

/**
 * cuSOLVER, through its 32-bit routines: JCusolver's 64-bit ones crash the JVM. Use only within
 * {@link CudaContext#call}.
 */
final class Factorizations {
  private static final int UPPER = cublasFillMode.CUBLAS_FILL_MODE_UPPER;
  private static final int LEFT = cublasSideMode.CUBLAS_SIDE_LEFT;

  /**
   * A routine that takes a workspace, and writes its status to {@code devInfo} in device memory.
   */
  private interface Routine {
    int call(Pointer workspace, int size, Pointer devInfo);
  }

  private final cusolverDnHandle handle = new cusolverDnHandle();
  private final DeviceMemoryPool memoryPool;

  Factorizations(DeviceMemoryPool memoryPool) {
    this.memoryPool = memoryPool;
    checkStatus(cusolverDnCreate(handle));
  }

  /** Returns the number of leading columns that were factored. */
  int cholesky(CudaMatrix a) {
    int failedMinor =
        a.isEmpty()
            ? 0
            : runRoutine(
                size ->
                    cusolverDnDpotrf_bufferSize(
                        handle, UPPER, a.rows(), a.getPointer(), a.getStride(), size),
                (workspace, size, devInfo) ->
                    cusolverDnDpotrf(
                        handle,
                        UPPER,
                        a.rows(),
                        a.getPointer(),
                        a.getStride(),
                        workspace,
                        size,
                        devInfo));
    return failedMinor == 0 ? a.rows() : failedMinor - 1;
  }

  /** Overwrites A with R and, below it, the reflectors of Q. */
  void qr(CudaMatrix a, CudaMatrix taus) {
    if (!a.isEmpty()) {
      runRoutine(
          size ->
              cusolverDnDgeqrf_bufferSize(
                  handle, a.rows(), a.columns(), a.getPointer(), a.getStride(), size),
          (workspace, size, devInfo) ->
              cusolverDnDgeqrf(
                  handle,
                  a.rows(),
                  a.columns(),
                  a.getPointer(),
                  a.getStride(),
                  taus.getPointer(),
                  workspace,
                  size,
                  devInfo));
    }
  }

  /** Overwrites C with op(Q) C. */
  void applyReflectors(CudaMatrix q, CudaMatrix taus, Transpose op, CudaMatrix c) {
    if (!q.isEmpty() && !c.isEmpty()) {
      runRoutine(
          size ->
              cusolverDnDormqr_bufferSize(
                  handle,
                  LEFT,
                  Blas.toCublasOperation(op),
                  c.rows(),
                  c.columns(),
                  q.columns(),
                  q.getPointer(),
                  q.getStride(),
                  taus.getPointer(),
                  c.getPointer(),
                  c.getStride(),
                  size),
          (workspace, size, devInfo) ->
              cusolverDnDormqr(
                  handle,
                  LEFT,
                  Blas.toCublasOperation(op),
                  c.rows(),
                  c.columns(),
                  q.columns(),
                  q.getPointer(),
                  q.getStride(),
                  taus.getPointer(),
                  c.getPointer(),
                  c.getStride(),
                  workspace,
                  size,
                  devInfo));
    }
  }

  /**
   * Returns the devInfo of {@code routine}. Throws if it is negative, which indicates an invalid
   * argument.
   */
  private int runRoutine(ToIntFunction<int[]> sizeQuery, Routine routine) {
    int[] size = {0};
    checkStatus(sizeQuery.applyAsInt(size));
    if (size[0] < 0) {
      throw CudaContext.createOutOfMemoryFailure(
          ": cuSOLVER's workspace size overflowed a 32-bit integer");
    }
    DeviceMemoryPool.Block block = memoryPool.acquireBlock(size[0] + 1L);
    try {
      CUdeviceptr devInfo = block.withByteOffset((long) size[0] * Double.BYTES);
      checkStatus(routine.call(block, size[0], devInfo));
      int[] info = {0};
      CudaContext.checkStatus(JCudaDriver.cuMemcpyDtoH(Pointer.to(info), devInfo, Integer.BYTES));
      if (info[0] < 0) {
        throw CudaContext.createFailure("invalid argument " + -info[0] + " in a cuSOLVER call");
      }
      return info[0];
    } finally {
      memoryPool.releaseBlock(block);
    }
  }

  void destroy() {
    checkStatus(cusolverDnDestroy(handle));
  }

  private static void checkStatus(int code) {
    if (code != cusolverStatus.CUSOLVER_STATUS_SUCCESS) {
      throw CudaContext.createFailure(cusolverStatus.stringFor(code));
    }
  }
}
