package org.ulmus.solvers.sparse;

import java.util.ArrayList;
import java.util.List;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Reflectors;
import org.ulmus.compute.Transpose;

/** The orthogonal factors of one front, in the order of its QR updates. */
final class HouseholderSequence implements AutoCloseable {
  private record BlockReflector(Reflectors q, Matrix rows) {}

  private final Device device;
  private final List<BlockReflector> reflectors = new ArrayList<>();

  HouseholderSequence(Device device) {
    this.device = device;
  }

  void addRows(Matrix r, Matrix rows) {
    Matrix rowsCopy = device.allocate(rows.rows(), rows.columns());
    try {
      device.copy(rows, rowsCopy);
      reflectors.add(new BlockReflector(device.qr(r, rowsCopy), rowsCopy));
    } catch (RuntimeException e) {
      rowsCopy.close();
      throw e;
    }
  }

  /**
   * Applies Qᵀ of a leaf front. Each update acts on a leading block of {@code top}: that of the
   * interior rows covers only the interior columns and one right-hand side.
   */
  void applyToLeaf(double[] top, double[] rows) {
    applyReflectors(top, rows, true);
  }

  /**
   * Applies Qᵀ of a merged front. Its updates act on successively smaller trailing blocks of {@code
   * top}.
   */
  void applyToMergedFront(double[] top, double[] rows) {
    applyReflectors(top, rows, false);
  }

  private void applyReflectors(double[] top, double[] rows, boolean usesLeadingBlock) {
    try (Matrix upper = device.allocate(top.length, 1);
        Matrix lower = device.allocate(rows.length, 1)) {
      upper.upload(top);
      lower.upload(rows);
      int row = 0;
      for (BlockReflector reflector : reflectors) {
        int order = reflector.rows.columns();
        reflector.q.apply(
            Transpose.YES,
            upper.rowRange(usesLeadingBlock ? 0 : top.length - order, order),
            lower.rowRange(row, reflector.rows.rows()));
        // Zero the last entry of the reflected block: it holds a residual component, and its
        // index may be a separator column in the next update.
        upper.rowRange(usesLeadingBlock ? order - 1 : top.length - 1, 1).upload(new double[1]);
        row += reflector.rows.rows();
      }
      System.arraycopy(upper.download(), 0, top, 0, top.length);
    }
  }

  @Override
  public void close() {
    for (BlockReflector reflector : reflectors) {
      reflector.q.close();
      reflector.rows.close();
    }
  }
}
