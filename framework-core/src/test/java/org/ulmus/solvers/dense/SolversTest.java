package org.ulmus.solvers.dense;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ulmus.compute.Device;
import org.ulmus.input.Options;
import org.ulmus.reference.ReferenceBackend;
import org.ulmus.solvers.Triangle;
import org.ulmus.solvers.WeightedBlock;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;
import org.ulmus.spi.Solver;

/** Compares each solver with its defining formula, evaluated with Commons Math. */
class SolversTest {
  private final Device device = new ReferenceBackend().open(Options.NONE);
  private final SplittableRandom random = new SplittableRandom(3);

  // More rows than one tile holds, in two blocks of different weights.
  private final RealMatrix firstFeatures = createRandomMatrix(1300, 7);
  private final RealMatrix secondFeatures = createRandomMatrix(40, 7);
  private final RealMatrix firstTargets = createRandomMatrix(1300, 2);
  private final RealMatrix secondTargets = createRandomMatrix(40, 2);
  private final List<WeightedBlock> blocks =
      List.of(
          createBlock(firstFeatures, firstTargets, 0.25),
          createBlock(secondFeatures, secondTargets, 9));
  private final RealMatrix gram =
      firstFeatures
          .transpose()
          .multiply(firstFeatures)
          .scalarMultiply(0.25)
          .add(secondFeatures.transpose().multiply(secondFeatures).scalarMultiply(9));
  private final RealMatrix moments =
      firstFeatures
          .transpose()
          .multiply(firstTargets)
          .scalarMultiply(0.25)
          .add(secondFeatures.transpose().multiply(secondTargets).scalarMultiply(9));

  @Test
  void qrAndRrqrSolveAFullRankSystem() {
    assertClose(
        new QrSolver().solve(device, WeightedBlock.stack(blocks), Options.NONE).weights(),
        solveNormalEquations(gram));
    LeastSquares result =
        new RankRevealingSolver().solve(device, WeightedBlock.stack(blocks), Options.NONE);
    assertClose(result.weights(), solveNormalEquations(gram));
    assertThat(result.rank()).hasValue(7);
  }

  @Test
  void ridgeAndDefaultTikhonovAddLambdaToTheDiagonal() {
    for (Solver solver : List.of(new RidgeSolver(), new TikhonovSolver())) {
      assertClose(
          solver
              .solve(device, WeightedBlock.stack(blocks), Options.of("ridge_lambda", 30))
              .weights(),
          solveNormalEquations(gram.add(createScaledIdentity(7, 30))));
    }
  }

  @Test
  void tikhonovAppliesItsPenalty() {
    RealMatrix penalty = createRandomMatrix(3, 7);
    LeastSquares result =
        new TikhonovSolver()
            .solve(
                device,
                WeightedBlock.stack(blocks, penalty.getData()),
                Options.of("ridge_lambda", 50));
    assertClose(
        result.weights(),
        solveNormalEquations(gram.add(penalty.transpose().multiply(penalty).scalarMultiply(50))));
  }

  @Test
  void bayesianReturnsThePosteriorMeanAndPrecision() {
    LeastSquares posterior =
        new BayesianSolver()
            .solve(device, WeightedBlock.stack(blocks), Options.of("prior_precision", 12));
    assertClose(posterior.weights(), solveNormalEquations(gram.add(createScaledIdentity(7, 12))));
    assertClose(posterior.precision(), gram.add(createScaledIdentity(7, 12)));
  }

  @ParameterizedTest
  @CsvSource({"60, 20, 6", "5, 30, 5", "200, 120, 70", "10, 4, 0"})
  void rrqrFindsTheRankAndTheMinimumNormSolution(int rowCount, int columnCount, int rank) {
    RealMatrix a =
        rank == 0
            ? new Array2DRowRealMatrix(rowCount, columnCount)
            : createRandomMatrix(rowCount, rank).multiply(createRandomMatrix(rank, columnCount));
    // Unpivoted QR fails if the first column is zero.
    a.setColumn(0, new double[rowCount]);
    RealMatrix y = createRandomMatrix(rowCount, 2);
    LeastSquares result =
        new RankRevealingSolver()
            .solve(device, WeightedBlock.stack(List.of(createBlock(a, y, 1))), Options.NONE);
    assertThat(result.rank()).hasValue(rank);
    assertClose(result.weights(), new SingularValueDecomposition(a).getSolver().solve(y));
  }

  @ParameterizedTest
  @CsvSource({"12, 12", "12, 5", "1, 1", "3, 0"})
  void underdeterminedSystemsMatchTheClosedForms(int rowCount, int rank) {
    RealMatrix a =
        rank == 0
            ? new Array2DRowRealMatrix(rowCount, 40)
            : createRandomMatrix(rowCount, rank).multiply(createRandomMatrix(rank, 40));
    RealMatrix y = a.multiply(createRandomMatrix(40, 2));
    Rows rows = WeightedBlock.stack(List.of(createBlock(a, y, 1)));

    assertClose(
        new RidgeSolver().solve(device, rows, Options.of("ridge_lambda", 3)).weights(),
        new SingularValueDecomposition(a.transpose().multiply(a).add(createScaledIdentity(40, 3)))
            .getSolver()
            .solve(a.transpose().multiply(y)));
    double[][] weights = new QrSolver().solve(device, rows, Options.NONE).weights();
    assertClose(a.multiply(new Array2DRowRealMatrix(weights)).getData(), y);
  }

  @Test
  void blockedDampingAndInverseNormMatchTheDenseInverse() {
    RealMatrix rows = createRandomMatrix(260, 231);
    RealMatrix a = rows.getSubMatrix(0, 259, 0, 229);
    RealMatrix inverse =
        MatrixUtils.inverse(a.transpose().multiply(a).add(createScaledIdentity(230, 4)));
    try (StreamingQr qr = new StreamingQr(device, 230, 1)) {
      qr.merge(rows.getData());
      qr.addDamping(2);

      assertClose(qr.solve(), inverse.multiply(a.transpose()).multiply(rows.getColumnMatrix(230)));
      assertThat(qr.computeSquaredInverseNorm())
          .isCloseTo(inverse.getTrace(), Offset.offset(1e-10));
    }
  }

  @Test
  void rrqrCountsSingularValuesOverManyDecades() {
    SingularValueDecomposition svd = new SingularValueDecomposition(createRandomMatrix(50, 7));
    RealMatrix a =
        svd.getU()
            .multiply(
                MatrixUtils.createRealDiagonalMatrix(
                    new double[] {1, 1e-2, 1e-4, 1e-6, 1e-8, 1e-10, 1e-12}))
            .multiply(svd.getVT());
    Rows rows = WeightedBlock.stack(List.of(createBlock(a, createRandomMatrix(50, 1), 1)));
    for (int rank = 1; rank <= 7; rank++) {
      assertThat(
              new RankRevealingSolver()
                  .solve(device, rows, Options.of("rank_tolerance", Math.pow(10, 1 - 2 * rank)))
                  .rank())
          .hasValue(rank);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 1e-12})
  void ridgePivotsWhenCholeskyBreaksDown(double lambda) {
    RealMatrix a =
        createRandomMatrix(300, 55).multiply(createRandomMatrix(55, 90)).scalarMultiply(100);
    RealMatrix y = createRandomMatrix(300, 1);
    LeastSquares result =
        new RidgeSolver()
            .solve(
                device,
                WeightedBlock.stack(List.of(createBlock(a, y, 1))),
                Options.of("ridge_lambda", lambda));
    assertThat(result.rank().orElseThrow()).isBetween(55, 60);
    RealMatrix projection = a.multiply(new SingularValueDecomposition(a).getSolver().solve(y));
    assertThat(
            a.multiply(new Array2DRowRealMatrix(result.weights()))
                .subtract(projection)
                .getFrobeniusNorm())
        .isLessThan(1e-4);
  }

  @Test
  void qrStaysFiniteWhenItsFirstTileIsZero() {
    RealMatrix duplicateColumns =
        createRandomMatrix(30, 1).multiply(new Array2DRowRealMatrix(new double[][] {{1, 1}}));
    Rows rows =
        WeightedBlock.stack(
            List.of(
                createBlock(createRandomMatrix(2100, 2), createRandomMatrix(2100, 1), 0),
                createBlock(duplicateColumns, duplicateColumns.getColumnMatrix(0), 1)));
    double[][] weights = new QrSolver().solve(device, rows, Options.NONE).weights();
    assertThat(weights[0][0] + weights[1][0]).isCloseTo(1, within(1e-12));
    assertThat(weights[0][0]).isBetween(0.0, 1.0);
  }

  @Test
  void mergedFactorsOfDisjointRowsSolveTheFullSystem() {
    try (Triangle merged = new Triangle(device, 7, 2);
        Triangle other = new Triangle(device, 7, 2)) {
      WeightedBlock.stack(blocks.subList(0, 1)).forEachTile(device, merged::fold);
      WeightedBlock.stack(blocks.subList(1, 2)).forEachTile(device, other::fold);
      merged.merge(other.toRows());
      assertClose(merged.solve(), solveNormalEquations(gram));
    }
  }

  @Test
  void rejectsInvalidBlocks() {
    assertThatThrownBy(
            () -> new WeightedBlock(new double[][] {{1}, {Double.NaN}}, new double[2], 1))
        .hasMessageContaining("features[1][0]");
    assertThatThrownBy(() -> createBlock(firstFeatures, firstTargets, -1))
        .hasMessageContaining("weight");
    assertThatThrownBy(() ->
            WeightedBlock.stack(
                List.of(
                    blocks.get(0),
                    createBlock(createRandomMatrix(2, 3), createRandomMatrix(2, 2), 1))))
        .hasMessageContaining("block 1");
  }

  private RealMatrix solveNormalEquations(RealMatrix normal) {
    return new LUDecomposition(normal).getSolver().solve(moments);
  }

  private static RealMatrix createScaledIdentity(int order, double factor) {
    return MatrixUtils.createRealIdentityMatrix(order).scalarMultiply(factor);
  }

  private static WeightedBlock createBlock(RealMatrix features, RealMatrix targets, double weight) {
    return new WeightedBlock(features.getData(), targets.getData(), weight);
  }

  private RealMatrix createRandomMatrix(int rowCount, int columnCount) {
    return new Array2DRowRealMatrix(
        Stream.generate(() -> random.doubles(columnCount, -1, 1).toArray())
            .limit(rowCount)
            .toArray(double[][]::new));
  }

  private static void assertClose(double[][] actual, RealMatrix expected) {
    assertThat(new Array2DRowRealMatrix(actual).subtract(expected).getFrobeniusNorm())
        .isLessThanOrEqualTo(1e-11 * expected.getFrobeniusNorm());
  }
}
