package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.ulmus.compute.Device;
import org.ulmus.compute.HostMatrix;
import org.ulmus.compute.Matrix;
import org.ulmus.input.Options;
import org.ulmus.numerics.Vectors;
import org.ulmus.solvers.dense.StreamingQr;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Rows;
import org.ulmus.spi.Solver;

/** Each case injects one fault into a damped QR solver. */
class BrokenSolversTest {
  private static final double DAMPING = 1e-8;

  private record StubSolver(String name, BiFunction<Device, Rows, LeastSquares> implementation)
      implements Solver {
    @Override
    public LeastSquares solve(Device device, Rows rows, Options options) {
      return implementation.apply(device, rows);
    }
  }

  private static Set<String> findFailedTests(
      BiFunction<Device, Rows, LeastSquares> implementation) {
    return ContractRunner.findFailedTests(
        new SolverContract() {
          @Override
          protected Solver solver() {
            return new StubSolver("broken", implementation);
          }
        });
  }

  private static LeastSquares solveByQr(
      Device device, Rows rows, double damping, Consumer<Matrix> tileHook) {
    try (StreamingQr qr = new StreamingQr(device, rows.features(), rows.targets())) {
      qr.addDamping(damping);
      rows.forEachTile(device, tileHook.andThen(qr::addRows));
      return new LeastSquares(qr.solve());
    }
  }

  private static LeastSquares solveCorrectly(Device device, Rows rows) {
    return solveByQr(device, rows, DAMPING, _ -> {});
  }

  private static Set<String> findFailedTestsWithRowTransform(UnaryOperator<double[]> transform) {
    Consumer<Matrix> transformRows =
        tile ->
            tile.uploadRows(
                Arrays.stream(tile.downloadRows()).map(transform).toArray(double[][]::new));
    return findFailedTests((device, rows) -> solveByQr(device, rows, DAMPING, transformRows));
  }

  @Test
  void acceptsCorrectImplementation() {
    assertThat(findFailedTests(BrokenSolversTest::solveCorrectly)).isEmpty();
  }

  @Test
  void detectsFailureOnRankDeficientSystem() {
    assertThat(findFailedTests((device, rows) -> solveByQr(device, rows, 0, _ -> {})))
        .contains("solvesRankDeficientSystem");
  }

  @Test
  void detectsFailureOnUnderdeterminedSystem() {
    assertThat(
            findFailedTests((device, rows) -> {
              Objects.checkIndex(rows.features() - 1L, rows.count());
              return solveCorrectly(device, rows);
            }))
        .containsExactly("solvesUnderdeterminedSystem");
  }

  @Test
  void detectsExcessiveDamping() {
    assertThat(findFailedTests((device, rows) -> solveByQr(device, rows, 0.1, _ -> {})))
        .contains("solvesConsistentSystemForEveryTarget");
  }

  @Test
  void detectsDiscardedRowWeights() {
    assertThat(
            findFailedTestsWithRowTransform(
                row -> Arrays.stream(row).map(x -> x / Vectors.computeRms(row)).toArray()))
        .containsExactly("minimizesWeightedResidual");
  }

  @Test
  void detectsNanReplacedByZero() {
    assertThat(
            findFailedTestsWithRowTransform(
                row -> Arrays.stream(row).map(x -> Double.isNaN(x) ? 0 : x).toArray()))
        .containsExactly("propagatesNonFiniteInput");
  }

  @Test
  void detectsIncorrectRank() {
    assertThat(
            findFailedTests(
                (device, rows) -> solveCorrectly(device, rows).withRank(rows.features())))
        .containsExactly("reportsCorrectRankOrNone");
  }

  @Test
  void detectsMatrixLeak() {
    assertThat(
            findFailedTests(
                (device, rows) -> solveByQr(device, rows, DAMPING, _ -> device.allocate(1, 1))))
        .containsExactly(
            "propagatesCancellationAndReleasesAllocations",
            "releasesAllocationsAndLeavesDeviceOpen");
  }

  @Test
  void detectsSuppressedCancellation() {
    assertThat(
            findFailedTests((device, rows) -> {
              try {
                return solveCorrectly(device, rows);
              } catch (CancellationException _) {
                return new LeastSquares(new double[rows.features()][rows.targets()]);
              }
            }))
        .containsExactly("propagatesCancellationAndReleasesAllocations");
  }

  @Test
  void detectsRetainedTiles() {
    assertThat(
            findFailedTests((device, rows) -> {
              List<Matrix> retainedTiles = new ArrayList<>();
              LeastSquares result = solveByQr(device, rows, DAMPING, retainedTiles::add);
              retainedTiles.forEach(Matrix::download);
              return result;
            }))
        .contains("solvesConsistentSystemForEveryTarget");
  }

  @Test
  void detectsHostMatrixAccess() {
    assertThat(findFailedTests((device, rows) -> solveByQr(device, rows, DAMPING, HostMatrix::of)))
        .contains("solvesConsistentSystemForEveryTarget");
  }

  @Test
  void detectsMutableState() {
    AtomicInteger callCount = new AtomicInteger();
    assertThat(
            findFailedTests((device, rows) ->
                solveByQr(device, rows, 1e-6 * callCount.incrementAndGet(), _ -> {})))
        .containsExactly("isThreadSafe");
  }
}
