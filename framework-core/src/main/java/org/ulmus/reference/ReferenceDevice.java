package org.ulmus.reference;

import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.RealMatrix;
import org.ulmus.compute.Device;
import org.ulmus.compute.DimensionChecks;
import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Reflectors;
import org.ulmus.compute.Transpose;

/** Implements each operation by its definition, with Commons Math where possible. */
final class ReferenceDevice implements Device {
  @Override
  public String describe() {
    return "textbook code, 1 thread";
  }

  @Override
  public Matrix allocate(int rows, int columns) {
    return HostMatrix.zeros(rows, columns);
  }

  @Override
  public int tileRows(int columns) {
    return 1024;
  }

  @Override
  public void copy(Matrix a, Transpose opA, Matrix to) {
    DimensionChecks.require(to, opA.rows(a), opA.columns(a));
    if (to.rows() > 0 && to.columns() > 0) {
      to.uploadRows(toRealMatrix(a, opA).getData());
    }
  }

  @Override
  public Kernel compile(Program program) {
    return new Interpreter(program);
  }

  @Override
  public void gemm(
      double alpha, Matrix a, Transpose opA, Matrix b, Transpose opB, double beta, Matrix c) {
    DimensionChecks.requireProduct(a, opA, b, opB, c);
    if (c.rows() == 0 || c.columns() == 0) {
      return;
    }
    RealMatrix product =
        opA.columns(a) == 0
            ? new Array2DRowRealMatrix(c.rows(), c.columns())
            : toRealMatrix(a, opA).multiply(toRealMatrix(b, opB)).scalarMultiply(alpha);
    c.uploadRows(
        (beta == 0 ? product : product.add(toRealMatrix(c, Transpose.NO).scalarMultiply(beta)))
            .getData());
  }

  private static RealMatrix toRealMatrix(Matrix matrix, Transpose op) {
    RealMatrix stored = new Array2DRowRealMatrix(matrix.downloadRows(), false);
    return op == Transpose.NO ? stored : stored.transpose();
  }

  @Override
  public void syrk(double alpha, Matrix a, Matrix c) {
    gemm(alpha, a, Transpose.YES, a, Transpose.NO, 1, c);
  }

  @Override
  public void trsm(Matrix upperTriangle, Transpose opR, Matrix rightHandSides) {
    DimensionChecks.requireSquare(upperTriangle, rightHandSides.rows());
    HostMatrix r = HostMatrix.of(upperTriangle);
    HostMatrix b = HostMatrix.of(rightHandSides);
    int order = r.rows();
    for (int j = 0; j < b.columns(); j++) {
      for (int step = 0; step < order; step++) {
        int i = opR == Transpose.YES ? step : order - 1 - step;
        double remainder = b.get(i, j);
        for (int solvedStep = 0; solvedStep < step; solvedStep++) {
          int k = opR == Transpose.YES ? solvedStep : order - 1 - solvedStep;
          remainder -= r.get(Math.min(i, k), Math.max(i, k)) * b.get(k, j);
        }
        b.set(i, j, remainder / r.get(i, i));
      }
    }
  }

  /** Factors column by column, because Commons Math does not report the index of a failed pivot. */
  @Override
  public int cholesky(Matrix matrix) {
    DimensionChecks.requireSquare(matrix, matrix.rows());
    HostMatrix a = HostMatrix.of(matrix);
    for (int j = 0; j < a.rows(); j++) {
      trsm(a.view(0, 0, j, j), Transpose.YES, a.view(0, j, j, 1));
      double pivot = a.get(j, j);
      for (int k = 0; k < j; k++) {
        pivot -= a.get(k, j) * a.get(k, j);
      }
      if (!(pivot > 0)) {
        return j;
      }
      a.set(j, j, Math.sqrt(pivot));
    }
    return a.rows();
  }

  @Override
  public void qrUpdate(Matrix r, Matrix rows) {
    qr(r, rows).close();
  }

  @Override
  public Reflectors qr(Matrix r, Matrix rows) {
    DimensionChecks.requireSquare(r, rows.columns());
    return new TextbookReflectors(HostMatrix.of(r), HostMatrix.of(rows));
  }

  @Override
  public void close() {}
}
