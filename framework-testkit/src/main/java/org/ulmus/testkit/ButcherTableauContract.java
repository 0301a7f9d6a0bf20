package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.spi.Coefficients;

/** Contract tests for a {@link ButcherTableau}, for stage counts from 1 to 20. */
public abstract class ButcherTableauContract extends ComponentContract<ButcherTableau> {
  private static final int MAX_STAGE_COUNT = 20;

  /** Creates the tests. */
  protected ButcherTableauContract() {
    super(ButcherTableau.class);
  }

  /** Returns the family under test. */
  protected abstract ButcherTableau tableau();

  /** Returns the expected classical order of the method with {@code stageCount} stages. */
  protected abstract int order(int stageCount);

  /** Returns whether the methods must be A-stable, as stiff equations require. Defaults to true. */
  protected boolean isAStable() {
    return true;
  }

  /** Returns the options passed to {@link ButcherTableau#coefficients}. */
  protected Options options() {
    return Options.NONE;
  }

  @Override
  final ButcherTableau getComponent() {
    return tableau();
  }

  @Test
  void reportsMinimumForUnsupportedStageCount() {
    for (int stageCount = 1; stageCount <= MAX_STAGE_COUNT; stageCount++) {
      try {
        assertThat(tableau().coefficients(stageCount, options())).isNotNull();
      } catch (InputException exception) {
        assertThat(exception.getMessage())
            .as("error message for %d stages, which must name the minimum stage count", stageCount)
            .containsPattern("\\b" + findSupportedMethods().firstKey() + "\\b");
      }
    }
  }

  @Test
  void hasRequestedStageCountUnlessFixedByOptions() {
    SortedMap<Integer, Coefficients> methods = findSupportedMethods();
    boolean fixed =
        !tableau().optionKeys().isEmpty()
            && methods.values().stream().map(Coefficients::stages).distinct().count() == 1;
    methods.forEach((requestedCount, method) ->
        assertThat(fixed || method.stages() == requestedCount)
            .as("stage count %d equals the requested count %d", method.stages(), requestedCount)
            .isTrue());
  }

  @Test
  void hasExpectedOrder() {
    for (Coefficients method : findSupportedMethods().values()) {
      assertThat(method.order())
          .as("order with %d stages", method.stages())
          .isEqualTo(order(method.stages()));
    }
  }

  @Test
  void hasExpectedStability() {
    boolean stable = findSupportedMethods().values().stream().allMatch(Stability::isAStable);
    assertThat(stable).as("whether all supported methods are A-stable").isEqualTo(isAStable());
  }

  @Test
  void isDeterministicAndThreadSafe() {
    ButcherTableau shared = tableau();
    int[] stageCounts =
        findSupportedMethods().keySet().stream().mapToInt(Integer::intValue).toArray();
    ConcurrencyAssertions.assertConcurrentMatchesSequential(
        i -> toArray(shared.coefficients(stageCounts[i % stageCounts.length], options())));
  }

  /** Returns the rows [A | b | c]. */
  private static double[][] toArray(Coefficients method) {
    int stageCount = method.stages();
    double[][] table = new double[stageCount][stageCount + 2];
    for (int i = 0; i < stageCount; i++) {
      for (int j = 0; j < stageCount; j++) {
        table[i][j] = method.a(i, j);
      }
      table[i][stageCount] = method.b(i);
      table[i][stageCount + 1] = method.c(i);
    }
    return table;
  }

  /** Returns the supported methods, keyed by the requested stage count. */
  private SortedMap<Integer, Coefficients> findSupportedMethods() {
    SortedMap<Integer, Coefficients> methods = new TreeMap<>();
    String lastErrorMessage = "";
    for (int stageCount = 1; stageCount <= MAX_STAGE_COUNT; stageCount++) {
      try {
        methods.put(stageCount, tableau().coefficients(stageCount, options()));
      } catch (InputException exception) {
        lastErrorMessage = String.valueOf(exception.getMessage());
      }
    }
    assertThat(methods).as("supported methods (last error: %s)", lastErrorMessage).isNotEmpty();
    return methods;
  }
}
