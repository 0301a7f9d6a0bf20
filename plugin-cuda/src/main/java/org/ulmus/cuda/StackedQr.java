package org.ulmus.cuda;

import java.util.List;
import java.util.stream.IntStream;
import org.ulmus.compute.DimensionChecks;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Reflectors;
import org.ulmus.compute.Transpose;
import org.ulmus.expr.Expr;

/**
 * The QR factorization of an upper triangular matrix stacked on a block of rows. cuSOLVER has no
 * tpqrt, so both are copied into one matrix for geqrf.
 */
final class StackedQr implements Reflectors {
  private static final Expr ENTRY = Expr.variable("entry");
  private static final Expr ROW = Expr.variable("row");
  private static final Expr COLUMN = Expr.variable("column");
  private static final Program UPPER_TRIANGLE =
      Program.builder()
          .input(ENTRY, Extent.ELEMENT)
          .input(ROW, Extent.PER_ROW)
          .input(COLUMN, Extent.PER_COLUMN)
          .output(COLUMN.lessThan(ROW).select(Expr.ZERO, ENTRY), Extent.ELEMENT)
          .build();

  private final CudaDevice device;
  private final int order;
  private final int rowCount;

  /** The Householder vectors, and their scalar factors (tau) in the last column. */
  private final CudaMatrix storage;

  /** Overwrites {@code r} with the updated R factor. */
  StackedQr(CudaDevice device, CudaMatrix r, CudaMatrix rows) {
    this.device = device;
    order = r.rows();
    rowCount = order + rows.rows();
    storage = new CudaMatrix(device, rowCount, order + 1);
    try (CudaMatrix indices = new CudaMatrix(device, order, 1)) {
      indices.upload(IntStream.range(0, order).asDoubleStream().toArray());
      CudaMatrix top = storage.view(0, 0, order, order);
      device.compile(UPPER_TRIANGLE).run(List.of(r, indices, indices.asRow()), List.of(top));
      device.copy(rows, storage.view(order, 0, rows.rows(), order));
      device.getFactorizations().qr(getReflectors(), getTaus());
      device.copy(top, r);
    } catch (RuntimeException e) {
      storage.close();
      throw e;
    }
  }

  private CudaMatrix getReflectors() {
    return storage.view(0, 0, rowCount, order);
  }

  private CudaMatrix getTaus() {
    return storage.view(0, order, order, 1);
  }

  @Override
  public void apply(Transpose opQ, Matrix top, Matrix bottom) {
    DimensionChecks.require(top, order, bottom.columns());
    DimensionChecks.require(bottom, rowCount - order, top.columns());
    device.context.run(() -> {
      try (CudaMatrix stacked = new CudaMatrix(device, rowCount, top.columns())) {
        device.copy(top, stacked.rowRange(0, order));
        device.copy(bottom, stacked.rowRange(order, bottom.rows()));
        device.getFactorizations().applyReflectors(getReflectors(), getTaus(), opQ, stacked);
        device.copy(stacked.rowRange(0, order), top);
        device.copy(stacked.rowRange(order, bottom.rows()), bottom);
      }
    });
  }

  @Override
  public void close() {
    storage.close();
  }
}
