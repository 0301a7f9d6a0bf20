package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.ulmus.input.Options;
import org.ulmus.spi.LeastSquares;
import org.ulmus.spi.Solver;

/**
 * Contract tests for a {@link Solver}. The solver runs on a device whose matrices, like a GPU's,
 * are accessible only through their interface. It receives tiles of varying row count, and must not
 * retain them.
 */
public abstract class SolverContract extends ComponentContract<Solver> {
  private static final int ROW_COUNT = 120;
  private static final int FEATURE_COUNT = 12;
  private static final int TARGET_COUNT = 3;

  /** Creates the tests. */
  protected SolverContract() {
    super(Solver.class);
  }

  /** Returns the solver under test. */
  protected abstract Solver solver();

  /** Returns the options passed to {@link Solver#solve}. They should minimize regularization. */
  protected Options options() {
    return Options.NONE;
  }

  /** Returns the maximum relative residual on a well-conditioned system. Defaults to 1e-6. */
  protected double tolerance() {
    return 1e-6;
  }

  @Override
  final Solver getComponent() {
    return solver();
  }

  @Test
  void solvesConsistentSystemForEveryTarget() {
    for (int featureCount : new int[] {1, FEATURE_COUNT}) {
      for (int targetCount : new int[] {1, TARGET_COUNT}) {
        assertSolves(new RaggedRows(ROW_COUNT, featureCount, targetCount, 1));
      }
    }
  }

  @Test
  void minimizesWeightedResidual() {
    RaggedRows rows = createRandomSystem(2);
    for (int i = 0; i < ROW_COUNT; i += 3) {
      rows.entries[i] = Arrays.stream(rows.entries[i]).map(entry -> 10 * entry).toArray();
    }
    assertThat(rows.computeRelativeGradient(solveForWeights(rows)))
        .as("relative gradient of the squared residual norm")
        .isLessThan(tolerance());
  }

  @Test
  void solvesRankDeficientSystem() {
    assertSolves(createRankDeficientSystem());
  }

  @Test
  void solvesUnderdeterminedSystem() {
    assertSolves(new RaggedRows(FEATURE_COUNT / 2, FEATURE_COUNT, TARGET_COUNT, 3));
  }

  @Test
  void reportsCorrectRankOrNone() {
    assertThat(solveSystem(createRandomSystem(4)).rank().orElse(FEATURE_COUNT))
        .isEqualTo(FEATURE_COUNT);
    assertThat(solveSystem(createRankDeficientSystem()).rank().orElse(FEATURE_COUNT - 2))
        .isEqualTo(FEATURE_COUNT - 2);
  }

  @Test
  void propagatesNonFiniteInput() {
    for (double entry : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
      for (int column : new int[] {1, FEATURE_COUNT}) {
        RaggedRows rows = createRandomSystem(5);
        rows.entries[ROW_COUNT / 2][column] = entry;
        assertThat(reportsFailure(rows))
            .as(
                "non-finite weights or ArithmeticException, for %s in column %d of [A | Y]",
                entry, column)
            .isTrue();
      }
    }
  }

  @Test
  void releasesAllocationsAndLeavesDeviceOpen() {
    try (LeakCheckingDevice device = new LeakCheckingDevice()) {
      solver().solve(device, createRandomSystem(6), options());
      solver().solve(device, createRankDeficientSystem(), options());
      assertThat(device.getOpenAllocationCount()).as("matrices and reflectors left open").isZero();
      assertThat(device.isClosed()).as("the device is closed").isFalse();
    }
  }

  @Test
  void propagatesCancellationAndReleasesAllocations() {
    try (LeakCheckingDevice device = new LeakCheckingDevice()) {
      assertThatThrownBy(
              () -> solver().solve(device, createRandomSystem(7).cancelAtTile(2), options()))
          .isInstanceOf(CancellationException.class);
      assertThat(device.getOpenAllocationCount()).as("matrices and reflectors left open").isZero();
    }
  }

  @Test
  void isThreadSafe() {
    Solver shared = solver();
    ConcurrencyAssertions.assertConcurrentMatchesSequential(seed -> {
      try (LeakCheckingDevice device = new LeakCheckingDevice()) {
        return shared.solve(device, createRandomSystem(seed), options()).weights();
      }
    });
  }

  private static RaggedRows createRandomSystem(long seed) {
    return new RaggedRows(ROW_COUNT, FEATURE_COUNT, TARGET_COUNT, seed);
  }

  /** Column 4 duplicates column 1, and column 7 is zero. */
  private static RaggedRows createRankDeficientSystem() {
    RaggedRows rows = createRandomSystem(8);
    for (double[] row : rows.entries) {
      row[4] = row[1];
      row[7] = 0;
    }
    return rows;
  }

  private void assertSolves(RaggedRows rows) {
    rows.setExactSolution(new RaggedRows(rows.features(), 0, rows.targets(), 9).entries);
    assertThat(rows.computeRelativeResidual(solveForWeights(rows)))
        .as("relative residual")
        .isLessThan(tolerance());
  }

  private boolean reportsFailure(RaggedRows rows) {
    try {
      return !Arrays.stream(solveForWeights(rows))
          .flatMapToDouble(Arrays::stream)
          .allMatch(Double::isFinite);
    } catch (ArithmeticException _) {
      return true;
    }
  }

  private double[][] solveForWeights(RaggedRows rows) {
    double[][] weights = solveSystem(rows).weights();
    assertThat(weights)
        .as("weights, with one row per feature and one column per target")
        .hasDimensions(rows.features(), rows.targets());
    return weights;
  }

  private LeastSquares solveSystem(RaggedRows rows) {
    try (LeakCheckingDevice device = new LeakCheckingDevice()) {
      return solver().solve(device, rows, options());
    }
  }
}
