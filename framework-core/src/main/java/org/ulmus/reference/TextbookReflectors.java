package org.ulmus.reference;

import org.ulmus.compute.DimensionChecks;
import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Reflectors;
import org.ulmus.compute.Transpose;

/**
 * Householder QR of an upper triangular matrix stacked on dense rows, one reflector at a time
 * (Golub and Van Loan, section 5.2). Commons Math would form Q explicitly, with an order equal to
 * the row count.
 */
final class TextbookReflectors implements Reflectors {
  private static final double MIN_SQUARED_NORM = 1e-290;

  /** Reflector k is I - τₖ [eₖ; vₖ][eₖ; vₖ]ᵀ, with vₖ in column k. */
  private final HostMatrix vectors;

  private final double[] taus;

  TextbookReflectors(HostMatrix r, HostMatrix rows) {
    vectors = rows;
    taus = new double[rows.columns()];
    for (int k = 0; k < taus.length; k++) {
      double squaredNorm = dot(k, rows, k);
      if (squaredNorm < MIN_SQUARED_NORM) {
        continue;
      }
      double diagonal = r.get(k, k);
      double reflected = -Math.copySign(Math.sqrt(diagonal * diagonal + squaredNorm), diagonal);
      taus[k] = (reflected - diagonal) / reflected;
      r.set(k, k, reflected);
      for (int i = 0; i < rows.rows(); i++) {
        rows.set(i, k, rows.get(i, k) / (diagonal - reflected));
      }
      applyReflector(k, r, rows, k + 1);
    }
  }

  @Override
  public void apply(Transpose opQ, Matrix top, Matrix bottom) {
    DimensionChecks.require(top, taus.length, bottom.columns());
    DimensionChecks.require(bottom, vectors.rows(), top.columns());
    for (int step = 0; step < taus.length; step++) {
      applyReflector(
          opQ == Transpose.YES ? step : taus.length - 1 - step,
          HostMatrix.of(top),
          HostMatrix.of(bottom),
          0);
    }
  }

  private void applyReflector(int k, HostMatrix top, HostMatrix bottom, int firstColumn) {
    for (int j = firstColumn; j < top.columns(); j++) {
      double projection = taus[k] * (top.get(k, j) + dot(k, bottom, j));
      top.set(k, j, top.get(k, j) - projection);
      for (int i = 0; i < bottom.rows(); i++) {
        bottom.set(i, j, bottom.get(i, j) - projection * vectors.get(i, k));
      }
    }
  }

  private double dot(int k, HostMatrix other, int column) {
    double sum = 0;
    for (int i = 0; i < other.rows(); i++) {
      sum += vectors.get(i, k) * other.get(i, column);
    }
    return sum;
  }
}
