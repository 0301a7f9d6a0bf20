package org.ulmus.solvers.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.QRDecomposition;
import org.apache.commons.math3.linear.RealMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.input.Options;
import org.ulmus.reference.ReferenceBackend;
import org.ulmus.solvers.dense.StreamingQr;

class MultifrontalQrTest {
  private static final int INTERIOR_ROW_COUNT = 9;

  /** Compares with dense QR on random elements and separators, including self-couplings. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void agreesWithDenseLeastSquares(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int[] columnCounts = random.ints(2 * seed - 1, 1, 6).toArray();
    int[] offsets = new int[columnCounts.length + 1];
    Arrays.setAll(offsets, i -> Arrays.stream(columnCounts, 0, i).sum());
    int totalColumnCount = offsets[columnCounts.length];
    List<EliminationTree.Separator> separators =
        Stream.generate(() ->
                new EliminationTree.Separator(
                    random.nextInt(columnCounts.length),
                    random.nextInt(columnCounts.length),
                    1 + random.nextInt(3)))
            .limit(3L * seed)
            .toList();
    BiFunction<Integer, Integer, double[][]> rowGenerator =
        (rows, element) ->
            Stream.generate(() -> random.doubles(columnCounts[element] + 1, -1, 1).toArray())
                .limit(rows)
                .toArray(double[][]::new);
    List<double[][]> interiorRows =
        IntStream.range(0, columnCounts.length)
            .mapToObj(e -> rowGenerator.apply(INTERIOR_ROW_COUNT, e))
            .toList();
    List<double[][]> first =
        separators.stream()
            .map(separator -> rowGenerator.apply(separator.columnCount(), separator.first()))
            .toList();
    List<double[][]> second =
        separators.stream()
            .map(separator -> rowGenerator.apply(separator.columnCount(), separator.second()))
            .toList();

    List<double[]> dense = new ArrayList<>();
    for (int e = 0; e < columnCounts.length; e++) {
      for (double[] row : interiorRows.get(e)) {
        dense.add(addScaledRow(new double[totalColumnCount + 1], row, offsets[e], 1));
      }
    }
    for (int s = 0; s < separators.size(); s++) {
      for (int i = 0; i < separators.get(s).columnCount(); i++) {
        // The optimal λ is the mean of both sides, so each of the two rows has half their
        // difference as its residual.
        double[] row =
            addScaledRow(
                new double[totalColumnCount + 1],
                first.get(s)[i],
                offsets[separators.get(s).first()],
                Math.sqrt(0.5));
        dense.add(
            addScaledRow(
                row, second.get(s)[i], offsets[separators.get(s).second()], -Math.sqrt(0.5)));
      }
    }
    RealMatrix system = new Array2DRowRealMatrix(dense.toArray(double[][]::new));
    double[] expected =
        new QRDecomposition(system.getSubMatrix(0, dense.size() - 1, 0, totalColumnCount - 1))
            .getSolver()
            .solve(system.getColumnVector(totalColumnCount))
            .toArray();

    try (Device device = new ReferenceBackend().open(Options.NONE);
        MultifrontalQr qr =
            MultifrontalQr.factorRetainingQ(
                device,
                new EliminationTree(columnCounts, separators),
                new MultifrontalQr.ElementAssembler() {
                  @Override
                  public void addInteriorRows(int element, StreamingQr elementQr) {
                    elementQr.addRows(device.upload(interiorRows.get(element)));
                  }

                  @Override
                  public void writeSeparatorRows(
                      int separator, boolean secondSide, Matrix rows, Matrix rightHandSide) {
                    Matrix augmented = device.upload((secondSide ? second : first).get(separator));
                    device.copy(augmented.columnRange(0, rows.columns()), rows);
                    device.copy(augmented.column(rows.columns()), rightHandSide);
                  }
                })) {
      assertThat(Arrays.stream(qr.solve(1)).flatMapToDouble(Arrays::stream).toArray())
          .containsExactly(expected, within(1e-11));
    }
  }

  private static double[] addScaledRow(double[] denseRow, double[] row, int offset, double factor) {
    for (int j = 0; j < row.length; j++) {
      denseRow[j == row.length - 1 ? denseRow.length - 1 : offset + j] += factor * row[j];
    }
    return denseRow;
  }

  @Test
  void operationCountOfAGridIsSubquadraticInTheElementCount() {
    assertThat(
            createGridTree(32).estimateOperationCount()
                / createGridTree(16).estimateOperationCount())
        .isBetween(4.0, 12.0);
  }

  private static EliminationTree createGridTree(int elementsPerAxis) {
    List<EliminationTree.Separator> separators = new ArrayList<>();
    for (int i = 0; i < elementsPerAxis; i++) {
      for (int j = 1; j < elementsPerAxis; j++) {
        separators.add(
            new EliminationTree.Separator(
                i * elementsPerAxis + j - 1, i * elementsPerAxis + j, 40));
        separators.add(
            new EliminationTree.Separator(
                (j - 1) * elementsPerAxis + i, j * elementsPerAxis + i, 40));
      }
    }
    return new EliminationTree(
        IntStream.generate(() -> 120).limit((long) elementsPerAxis * elementsPerAxis).toArray(),
        separators);
  }
}
