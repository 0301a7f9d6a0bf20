package org.ulmus.cuda;

import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;
import org.ulmus.compute.Device;
import org.ulmus.compute.DimensionChecks;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Reflectors;
import org.ulmus.compute.Transpose;

/** Validates dimensions, and delegates each operation to NVIDIA's libraries. */
final class CudaDevice implements Device {
  /** Ratio of free memory to tile size. A tile's QR needs a copy of the tile and a workspace. */
  private static final int TILES_IN_MEMORY = 6;

  /** Well within the 32-bit sizes of cuSOLVER. */
  private static final long MAX_TILE_ENTRIES = 1 << 28;

  /** Limits the host memory for a tile's points. */
  private static final int MAX_TILE_ROWS = 1 << 18;

  /**
   * Ratio of free memory to batch size. Backpropagation in a deep network holds a few dozen
   * matrices, and a Jacobian many more.
   */
  private static final int BATCHES_IN_MEMORY = 512;

  private static final int MAX_BATCH_ENTRIES = 1 << 24;

  final CudaContext context;
  final DeviceMemoryPool memoryPool = new DeviceMemoryPool();
  final Modules modules;

  // Created lazily, because each takes a fraction of a second to initialize.
  private @Nullable Blas blas;
  private @Nullable Factorizations factorizations;

  private CudaDevice(CudaContext context) {
    this.context = context;
    modules = new Modules(context.capability);
  }

  /**
   * The return type is the interface, so that bytecode verification of the caller does not load
   * this class.
   */
  static Device open(int ordinal) {
    return new CudaDevice(new CudaContext(ordinal));
  }

  Blas getBlas() {
    if (blas == null) {
      blas = new Blas();
    }
    return blas;
  }

  Factorizations getFactorizations() {
    if (factorizations == null) {
      factorizations = new Factorizations(memoryPool);
    }
    return factorizations;
  }

  CudaMatrix requireResident(Matrix matrix) {
    if (matrix instanceof CudaMatrix resident && resident.isOnDevice(this)) {
      return resident;
    }
    throw new IllegalArgumentException("The matrix belongs to another device");
  }

  @Override
  public String describe() {
    return context.name;
  }

  @Override
  public Matrix allocate(int rows, int columns) {
    if (rows < 0 || columns < 0) {
      throw new IllegalArgumentException(
          "Negative matrix dimension: rows = " + rows + ", columns = " + columns);
    }
    return context.call(() -> {
      CudaMatrix matrix = new CudaMatrix(this, rows, columns);
      if (!matrix.isEmpty()) {
        CudaContext.checkStatus(
            JCudaDriver.cuMemsetD8(matrix.getPointer(), (byte) 0, matrix.getByteCount()));
      }
      return matrix;
    });
  }

  @Override
  public int tileRows(int columns) {
    long entries =
        Math.min(
            MAX_TILE_ENTRIES, context.call(memoryPool::getAvailableEntryCount) / TILES_IN_MEMORY);
    return Math.clamp(entries / Math.max(1, columns), 1, MAX_TILE_ROWS);
  }

  @Override
  public Batching batching() {
    return new Batching(
        1,
        (int)
            Math.min(
                MAX_BATCH_ENTRIES,
                context.call(memoryPool::getAvailableEntryCount) / BATCHES_IN_MEMORY));
  }

  @Override
  public void copy(Matrix a, Transpose opA, Matrix destination) {
    DimensionChecks.require(destination, opA.rows(a), opA.columns(a));
    context.run(() -> getBlas().copy(requireResident(a), opA, requireResident(destination)));
  }

  @Override
  public Kernel compile(Program program) {
    return new CudaKernel(this, program);
  }

  @Override
  public void gemm(
      double alpha, Matrix a, Transpose opA, Matrix b, Transpose opB, double beta, Matrix c) {
    DimensionChecks.requireProduct(a, opA, b, opB, c);
    context.run(() ->
        getBlas()
            .gemm(
                alpha, requireResident(a), opA, requireResident(b), opB, beta, requireResident(c)));
  }

  @Override
  public void syrk(double alpha, Matrix a, Matrix c) {
    DimensionChecks.requireSquare(c, a.columns());
    context.run(() -> getBlas().syrk(alpha, requireResident(a), requireResident(c)));
  }

  @Override
  public void trsm(Matrix r, Transpose opR, Matrix b) {
    DimensionChecks.requireSquare(r, b.rows());
    context.run(() -> getBlas().trsm(requireResident(r), opR, requireResident(b)));
  }

  @Override
  public int cholesky(Matrix a) {
    DimensionChecks.requireSquare(a, a.rows());
    return context.call(() -> getFactorizations().cholesky(requireResident(a)));
  }

  @Override
  public void qrUpdate(Matrix r, Matrix rows) {
    qr(r, rows).close();
  }

  @Override
  public Reflectors qr(Matrix r, Matrix rows) {
    DimensionChecks.requireSquare(r, rows.columns());
    return context.call(() -> new StackedQr(this, requireResident(r), requireResident(rows)));
  }

  @Override
  public void close() {
    context.release(() -> {
      memoryPool.freeAll();
      modules.unloadAll();
      if (blas != null) {
        blas.destroy();
      }
      if (factorizations != null) {
        factorizations.destroy();
      }
    });
  }
}
