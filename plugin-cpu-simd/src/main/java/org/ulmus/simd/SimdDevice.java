package org.ulmus.simd;

import java.util.function.IntConsumer;
import org.ulmus.compute.Device;
import org.ulmus.compute.DimensionChecks;
import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Reflectors;
import org.ulmus.compute.Transpose;

/** Validates matrix dimensions, and dispatches each operation to its implementation. */
final class SimdDevice implements Device {
  /** Entry count per matrix at which the working set of a task fits in L2. */
  private static final int TASK_ENTRY_COUNT = 24_576;

  private final Kernels kernels;
  private final WorkerPool workers;
  private final Gemm matrixProducts;
  private final TriangularOperations triangularOperations;
  private final StoragePool pool;

  SimdDevice(Kernels kernels, WorkerPool workers) {
    this.kernels = kernels;
    this.workers = workers;
    pool = new StoragePool(workers);
    matrixProducts = new Gemm(kernels, workers);
    triangularOperations = new TriangularOperations(kernels, workers, matrixProducts);
  }

  @Override
  public String describe() {
    return kernels.describe()
        + ", "
        + workers.getThreadCount()
        + (workers.getThreadCount() == 1 ? " thread" : " threads");
  }

  @Override
  public Matrix allocate(int rows, int columns) {
    // Align columns to cache lines, but avoid strides that are multiples of 128, which cause cache
    // set conflicts. Short columns are contiguous, so that a program can treat them as one.
    int alignedRowCount = rows < 256 ? rows : RangePartition.roundUp(rows, 8);
    int stride =
        alignedRowCount >= 256 && alignedRowCount % 128 == 0
            ? alignedRowCount + 8
            : alignedRowCount;
    return new HostMatrix(
            pool.acquireArray(Workspace.ALIGNED_OFFSET + HostMatrix.entries(stride, columns)),
            Workspace.ALIGNED_OFFSET,
            stride,
            rows,
            columns)
        .releasingTo(pool::releaseArray);
  }

  @Override
  public int tileRows(int columns) {
    // A narrow tile stays in the per-core caches between its assembly and its QR update.
    int rowsPerThread =
        columns <= 256 ? Householder.MAX_BLOCK_ROWS / 2 : Householder.MAX_BLOCK_ROWS;
    return rowsPerThread * Math.min(workers.getThreadCount(), 16);
  }

  @Override
  public Batching batching() {

    return new Batching(Math.min(16, Runtime.getRuntime().availableProcessors()), TASK_ENTRY_COUNT);
  }

  @Override
  public void copy(Matrix a, Transpose opA, Matrix target) {
    DimensionChecks.require(target, opA.rows(a), opA.columns(a));
    Operand source = new Operand(HostMatrix.of(a), opA);
    double cost = WorkerPool.COPY_COST * target.rows() * target.columns();
    RangePartition columnBlocks =
        RangePartition.splitEvenly(target.columns(), workers.chooseThreadCount(cost), 1);
    workers.runTasks(
        columnBlocks.getBlockCount(),
        cost,
        (i, _) ->
            source
                .view(0, columnBlocks.getStart(i), target.rows(), columnBlocks.getSize(i))
                .copyTo(
                    HostMatrix.of(
                        target.columnRange(columnBlocks.getStart(i), columnBlocks.getSize(i)))));
  }

  @Override
  public Kernel compile(Program program) {
    return new StripKernel(program, kernels, workers);
  }

  @Override
  public void gemm(
      double alpha, Matrix a, Transpose opA, Matrix b, Transpose opB, double beta, Matrix c) {
    DimensionChecks.requireProduct(a, opA, b, opB, c);
    matrixProducts.gemm(
        alpha,
        new Operand(HostMatrix.of(a), opA),
        new Operand(HostMatrix.of(b), opB),
        beta,
        HostMatrix.of(c));
  }

  @Override
  public void syrk(double alpha, Matrix a, Matrix c) {
    DimensionChecks.requireSquare(c, a.columns());
    matrixProducts.syrk(alpha, HostMatrix.of(a), HostMatrix.of(c));
  }

  @Override
  public void trsm(Matrix r, Transpose opR, Matrix b) {
    DimensionChecks.requireSquare(r, b.rows());
    triangularOperations.solve(HostMatrix.of(r), opR, HostMatrix.of(b));
  }

  @Override
  public int cholesky(Matrix a) {
    DimensionChecks.requireSquare(a, a.rows());
    return triangularOperations.cholesky(HostMatrix.of(a));
  }

  @Override
  public void qrUpdate(Matrix r, Matrix rows) {
    factorQr(r, rows, false);
  }

  @Override
  public Reflectors qr(Matrix r, Matrix rows) {
    return factorQr(r, rows, true);
  }

  private Householder factorQr(Matrix r, Matrix rows, boolean storeReflectors) {
    DimensionChecks.requireSquare(r, rows.columns());
    Householder householder = new Householder(kernels, workers, HostMatrix.of(rows));
    householder.factorInto(HostMatrix.of(r), storeReflectors);
    return householder;
  }

  @Override
  public void forEach(int count, IntConsumer task) {
    workers.runTasks(count, Double.POSITIVE_INFINITY, (index, _) -> task.accept(index));
  }

  @Override
  public void close() {
    workers.close();
    pool.clear();
  }
}
