package org.ulmus.numerics;

import java.util.Arrays;
import java.util.List;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.expr.Expr;

/** Norms and scalings of matrices, computed on their device. */
public final class MatrixScaling {
  private static final Expr ENTRY = Expr.variable("entry");
  private static final Expr FACTOR = Expr.variable("factor");
  private static final Program MULTIPLY =
      Program.builder()
          .input(ENTRY, Extent.ELEMENT)
          .input(FACTOR, Extent.SCALAR)
          .output(ENTRY.times(FACTOR), Extent.ELEMENT)
          .build();
  private static final Program COLUMN_SQUARES =
      Program.builder()
          .input(ENTRY, Extent.ELEMENT)
          .sum(ENTRY.times(ENTRY), Extent.PER_COLUMN)
          .build();

  private MatrixScaling() {}

  /** Multiplies every entry by a factor. */
  public static void multiply(Device device, Matrix matrix, double factor) {
    if (factor != 1) {
      try (Matrix scalar = device.upload(new double[][] {{factor}})) {
        device.compile(MULTIPLY).run(List.of(matrix, scalar), List.of(matrix));
      }
    }
  }

  /** Returns the squared norm of each column. */
  public static double[] computeSquaredColumnNorms(Device device, Matrix matrix) {
    try (Matrix squares = device.allocate(1, matrix.columns())) {
      device.compile(COLUMN_SQUARES).run(List.of(matrix), List.of(squares));
      return squares.download();
    }
  }

  /** Adds {@code shift} to each diagonal entry of a square matrix. */
  public static void addToDiagonal(Matrix matrix, double shift) {
    double[] entries = matrix.diagonal().download();
    Arrays.setAll(entries, i -> entries[i] + shift);
    matrix.diagonal().upload(entries);
  }
}
