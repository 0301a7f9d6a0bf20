package org.ulmus.reference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.CholeskyDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.compute.Transpose;
import org.ulmus.expr.Expr;
import org.ulmus.input.Options;

/** Checks the reference backend against Commons Math's decompositions and hand-computed sums. */
class ReferenceDeviceTest {
  private final Device device = new ReferenceBackend().open(Options.NONE);
  private final double[][] rows =
      IntStream.range(0, 9)
          .mapToObj(i -> new SplittableRandom(i).doubles(4).toArray())
          .toArray(double[][]::new);
  private final RealMatrix a = new Array2DRowRealMatrix(rows);
  private final RealMatrix factor = new CholeskyDecomposition(a.transpose().multiply(a)).getLT();

  @Test
  void choleskyAndQrComputeTheSameFactor() {
    Matrix gram = device.allocate(4, 4);
    device.syrk(1, device.upload(rows), gram);
    assertThat(device.cholesky(gram)).isEqualTo(4);
    Matrix r = device.allocate(4, 4);
    device.qrUpdate(r, device.upload(rows).rowRange(0, 3));
    device.qrUpdate(r, device.upload(rows).rowRange(3, 6));
    for (int i = 0; i < 4; i++) {
      for (int j = i; j < 4; j++) {
        assertThat(gram.downloadRows()[i][j]).isCloseTo(factor.getEntry(i, j), within(1e-13));
        assertThat(r.downloadRows()[i][j] * Math.signum(r.downloadRows()[i][i]))
            .isCloseTo(factor.getEntry(i, j), within(1e-13));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void trsmInvertsATriangularProduct(Transpose op) {
    Matrix b =
        device.upload(
            (op == Transpose.NO ? factor : factor.transpose()).multiply(a.transpose()).getData());
    device.trsm(device.upload(factor.getData()), op, b);
    assertThat(new Array2DRowRealMatrix(b.downloadRows()).subtract(a.transpose()).getNorm())
        .isLessThan(1e-12);
  }

  @Test
  void broadcastsAndSums() {
    Expr row = Expr.variable("row");
    Expr column = Expr.variable("column");
    Expr entry = row.times(column.pow(2));
    Program program =
        Program.builder()
            .input(row, Extent.PER_ROW)
            .input(column, Extent.PER_COLUMN)
            .output(entry, Extent.ELEMENT)
            .sum(entry, Extent.PER_ROW)
            .sum(entry, Extent.PER_COLUMN)
            .sum(row, Extent.SCALAR)
            .build();
    List<Matrix> outputs =
        List.of(
            device.allocate(2, 3),
            device.allocate(2, 1),
            device.allocate(1, 3),
            device.allocate(1, 1));
    device
        .compile(program)
        .run(
            List.of(
                device.upload(new double[][] {{1}, {10}}),
                device.upload(new double[][] {{1, 2, 3}})),
            outputs);
    assertThat(outputs.stream().map(Matrix::download))
        .containsExactly(
            new double[] {1, 10, 4, 40, 9, 90},
            new double[] {14, 140},
            new double[] {11, 44, 99},
            new double[] {33});
  }
}
