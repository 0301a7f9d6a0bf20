package org.ulmus.solvers.dense;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ulmus.Ulmus;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.input.Options;
import org.ulmus.numerics.Vectors;
import org.ulmus.solvers.WeightedBlock;
import org.ulmus.spi.LeastSquares;

class InterpolativeDecompositionTest {
  private static final int FEATURE_COUNT = 1400;
  private static final int ROW_COUNT = 6 * FEATURE_COUNT;

  /**
   * Returns low-rank rows of sinusoids, except that the last {@code randomRowCount} rows are
   * random.
   */
  private static double[][] createSinusoidRows(int randomRowCount) {
    SplittableRandom random = new SplittableRandom(1);
    double[] frequencies = random.doubles(FEATURE_COUNT, -20, 20).toArray();
    double[][] rows = new double[ROW_COUNT][FEATURE_COUNT];
    for (int i = 0; i < ROW_COUNT; i++) {
      double x = random.nextDouble(-1, 1);
      boolean isRandom = i >= ROW_COUNT - randomRowCount;
      Arrays.setAll(
          rows[i], j -> isRandom ? random.nextDouble(-1, 1) : Math.sin(frequencies[j] * x + j % 2));
    }
    return rows;
  }

  @ParameterizedTest
  @CsvSource({"0, true", "20, true", "1000, false"})
  void tilesPreserveResidualNorm(int randomRowCount, boolean compressed) {
    double[][] rows = createSinusoidRows(randomRowCount);
    double[] targets = new SplittableRandom(2).doubles(ROW_COUNT).toArray();
    double[] weights = new SplittableRandom(3).doubles(FEATURE_COUNT + 1, -1, 1).toArray();
    double expected =
        IntStream.range(0, ROW_COUNT)
            .mapToDouble(i ->
                Math.pow(Vectors.dot(rows[i], weights) + targets[i] * weights[FEATURE_COUNT], 2))
            .sum();
    List<double[]> tileRows = new ArrayList<>();
    try (Ulmus ulmus = Ulmus.open()) {
      InterpolativeDecomposition.forEachTile(
          ulmus.device(DeviceSelection.AUTO, 0).device(),
          WeightedBlock.stack(List.of(new WeightedBlock(rows, targets, 1))),
          0,
          (tile, _) -> tileRows.addAll(List.of(tile.downloadRows())));
    }
    assertThat(tileRows.size() < 200).isEqualTo(compressed);
    assertThat(tileRows.stream().mapToDouble(row -> Math.pow(Vectors.dot(row, weights), 2)).sum())
        .isCloseTo(expected, within(1e-11 * expected));
  }

  /**
   * The rows are combinations of {@code rank} basis rows, so the minimum-norm solution is the basis
   * row that generates the targets.
   */
  @ParameterizedTest
  @CsvSource({"4800, 60", "500, 60", "4800, 340"})
  void rrqrFindsRankAndMinimumNormSolution(int rowCount, int rank) {
    int featureCount = 800;
    SplittableRandom random = new SplittableRandom(4);
    double[][] basis =
        Stream.generate(() -> random.doubles(featureCount, -1, 1).toArray())
            .limit(rank)
            .toArray(double[][]::new);
    double[][] rows = new double[rowCount][featureCount];
    for (int i = 0; i < rowCount; i++) {
      double[] first = basis[i % rank];
      double[] second = basis[random.nextInt(rank)];
      double factor = random.nextDouble(-0.5, 0.5);
      Arrays.setAll(rows[i], j -> first[j] + factor * second[j]);
    }
    double[] targets = Arrays.stream(rows).mapToDouble(row -> Vectors.dot(row, basis[0])).toArray();

    try (Ulmus ulmus = Ulmus.open()) {
      LeastSquares result =
          new RankRevealingSolver()
              .solve(
                  ulmus.device(DeviceSelection.AUTO, 0).device(),
                  WeightedBlock.stack(List.of(new WeightedBlock(rows, targets, 1))),
                  Options.NONE);

      assertThat(result.rank()).hasValue(rank);
      assertThat(Arrays.stream(result.weights()).mapToDouble(row -> row[0]).toArray())
          .containsExactly(basis[0], within(1e-10));
    }
  }
}
