package org.ulmus.testkit;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.ulmus.compute.Device;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Reflectors;
import org.ulmus.compute.Transpose;
import org.ulmus.input.Options;
import org.ulmus.reference.ReferenceBackend;

/**
 * The reference device with the restrictions of a GPU: its matrices expose no array and cannot be
 * used after they are closed. It counts the open allocations.
 */
final class LeakCheckingDevice implements Device {
  private final Device reference = new ReferenceBackend().open(Options.NONE);
  private final AtomicInteger openAllocationCount = new AtomicInteger();
  private volatile boolean closed;

  /** Returns the number of matrices and reflectors that have not been closed. */
  int getOpenAllocationCount() {
    return openAllocationCount.get();
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public String describe() {
    return "the reference backend, with leak checking";
  }

  @Override
  public Matrix allocate(int rows, int columns) {
    Matrix storage = reference.allocate(rows, columns);
    openAllocationCount.incrementAndGet();
    return new OpaqueMatrix(storage, new AtomicBoolean(), /* ownsStorage= */ true);
  }

  @Override
  public int tileRows(int columns) {
    return reference.tileRows(columns);
  }

  @Override
  public void copy(Matrix a, Transpose opA, Matrix target) {
    reference.copy(unwrap(a), opA, unwrap(target));
  }

  @Override
  public Kernel compile(Program program) {
    Kernel kernel = reference.compile(program);
    return (inputs, outputs) -> kernel.run(unwrap(inputs), unwrap(outputs));
  }

  @Override
  public void gemm(
      double alpha, Matrix a, Transpose opA, Matrix b, Transpose opB, double beta, Matrix c) {
    reference.gemm(alpha, unwrap(a), opA, unwrap(b), opB, beta, unwrap(c));
  }

  @Override
  public void syrk(double alpha, Matrix a, Matrix c) {
    reference.syrk(alpha, unwrap(a), unwrap(c));
  }

  @Override
  public void trsm(Matrix r, Transpose opR, Matrix b) {
    reference.trsm(unwrap(r), opR, unwrap(b));
  }

  @Override
  public int cholesky(Matrix a) {
    return reference.cholesky(unwrap(a));
  }

  @Override
  public void qrUpdate(Matrix r, Matrix rows) {
    reference.qrUpdate(unwrap(r), unwrap(rows));
  }

  @Override
  public Reflectors qr(Matrix r, Matrix rows) {
    Reflectors q = reference.qr(unwrap(r), unwrap(rows));
    AtomicBoolean freed = new AtomicBoolean();
    openAllocationCount.incrementAndGet();
    return new Reflectors() {
      @Override
      public void apply(Transpose opQ, Matrix top, Matrix bottom) {
        q.apply(opQ, unwrap(top), unwrap(bottom));
      }

      @Override
      public void close() {
        markFreed(freed);
      }
    };
  }

  @Override
  public void close() {
    closed = true;
    reference.close();
  }

  private void markFreed(AtomicBoolean freed) {
    if (!freed.getAndSet(true)) {
      openAllocationCount.decrementAndGet();
    }
  }

  private static List<Matrix> unwrap(List<Matrix> matrices) {
    return matrices.stream().map(LeakCheckingDevice::unwrap).toList();
  }

  private static Matrix unwrap(Matrix matrix) {
    if (!(matrix instanceof OpaqueMatrix opaque)) {
      throw new AssertionError(
          "The "
              + matrix.getClass().getName()
              + " was not allocated by this device. Use Device.allocate or Device.upload.");
    }
    if (opaque.freed.get()) {
      throw new AssertionError(
          "A matrix was used after close(), or a tile after its Rows.forEachTile callback returned."
              + " Copy a tile to retain it.");
    }
    return opaque.delegate;
  }

  private final class OpaqueMatrix implements Matrix {
    private final Matrix delegate;
    private final AtomicBoolean freed;
    private final boolean ownsStorage;

    OpaqueMatrix(Matrix delegate, AtomicBoolean freed, boolean ownsStorage) {
      this.delegate = delegate;
      this.freed = freed;
      this.ownsStorage = ownsStorage;
    }

    @Override
    public int rows() {
      return delegate.rows();
    }

    @Override
    public int columns() {
      return delegate.columns();
    }

    @Override
    public Matrix view(int row, int column, int rows, int columns) {
      return new OpaqueMatrix(
          delegate.view(row, column, rows, columns), freed, /* ownsStorage= */ false);
    }

    @Override
    public Matrix diagonal() {
      return new OpaqueMatrix(delegate.diagonal(), freed, /* ownsStorage= */ false);
    }

    @Override
    public void upload(double[] values) {
      unwrap(this).upload(values);
    }

    @Override
    public double[] download() {
      return unwrap(this).download();
    }

    @Override
    public void close() {
      if (ownsStorage) {
        markFreed(freed);
      }
    }
  }
}
