package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.spi.Coefficients;

/** Each case injects one fault into a one-stage method, and expects one contract test to fail. */
class BrokenTableauxTest {
  private record StubTableau(String name, IntFunction<Coefficients> methods)
      implements ButcherTableau {
    @Override
    public Coefficients coefficients(int stageCount, Options options) {
      return methods.apply(stageCount);
    }
  }

  private static Set<String> findFailedTests(int expectedOrder, IntFunction<Coefficients> methods) {
    return ContractRunner.findFailedTests(
        new ButcherTableauContract() {
          @Override
          protected ButcherTableau tableau() {
            return new StubTableau("broken", methods);
          }

          @Override
          protected int order(int stageCount) {
            return expectedOrder;
          }
        });
  }

  /** The θ-method: order 2 for θ = 1/2 and otherwise 1, and A-stable for θ ≥ 1/2. */
  private static Coefficients createThetaMethod(double theta) {
    return new Coefficients(new double[][] {{theta}}, new double[] {1}, new double[] {theta});
  }

  private static IntFunction<Coefficients> restrictToOneStage(
      Supplier<Coefficients> method, RuntimeException exception) {
    return stageCount -> {
      if (stageCount != 1) {
        throw exception;
      }
      return method.get();
    };
  }

  private static IntFunction<Coefficients> restrictToOneStage(Supplier<Coefficients> method) {
    return restrictToOneStage(method, new InputException("stages must be 1."));
  }

  @Test
  void acceptsCorrectImplementation() {
    assertThat(findFailedTests(2, restrictToOneStage(() -> createThetaMethod(0.5)))).isEmpty();
  }

  @Test
  void detectsPerturbedCoefficient() {
    assertThat(findFailedTests(2, restrictToOneStage(() -> createThetaMethod(0.5000001))))
        .containsExactly("hasExpectedOrder");
  }

  @Test
  void detectsInstability() {
    assertThat(findFailedTests(1, restrictToOneStage(() -> createThetaMethod(0.49))))
        .containsExactly("hasExpectedStability");
  }

  @Test
  void detectsIgnoredStageCount() {
    assertThat(findFailedTests(1, _ -> createThetaMethod(1)))
        .containsExactly("hasRequestedStageCountUnlessFixedByOptions");
  }

  @Test
  void detectsErrorMessageWithoutStageCount() {
    assertThat(
            findFailedTests(
                1,
                restrictToOneStage(() -> createThetaMethod(1), new InputException("Unsupported."))))
        .containsExactly("reportsMinimumForUnsupportedStageCount");
  }

  @Test
  void detectsWrongExceptionType() {
    assertThat(
            findFailedTests(
                1,
                restrictToOneStage(
                    () -> createThetaMethod(1), new ArrayIndexOutOfBoundsException(1))))
        .contains("reportsMinimumForUnsupportedStageCount");
  }

  @Test
  void detectsMutableState() {
    AtomicInteger callCount = new AtomicInteger();
    assertThat(
            findFailedTests(
                1,
                restrictToOneStage(
                    () -> createThetaMethod(1 - 1e-6 * callCount.incrementAndGet()))))
        .containsExactly("isDeterministicAndThreadSafe");
  }
}
