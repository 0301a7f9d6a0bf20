package org.ulmus.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.ulmus.expr.Expr;
import org.ulmus.features.builtin.RandomFeatures;
import org.ulmus.spi.Basis;
import org.ulmus.spi.FeatureMap;
import org.ulmus.spi.FeatureMap.Request;

/**
 * Each case injects one fault into the map {@code random}, and expects one contract test to fail.
 */
class BrokenFeatureMapsTest {
  private record StubFeatureMap(String name, Function<Request, Basis> generator)
      implements FeatureMap {
    @Override
    public Basis draw(Request request) {
      return generator.apply(request);
    }
  }

  private static Set<String> findFailedTests(Function<Request, Basis> generator) {
    return ContractRunner.findFailedTests(
        new FeatureMapContract() {
          @Override
          protected FeatureMap featureMap() {
            return new StubFeatureMap("broken", generator);
          }
        });
  }

  private static Basis generateBasis(
      Request request, int featureCount, double scale, RandomGenerator random) {
    return new RandomFeatures()
        .draw(
            new Request(
                request.dimensions(),
                featureCount,
                scale,
                true,
                request.activation(),
                random,
                request.options()));
  }

  private static Basis generateBasisWithFormula(Request request, Expr formula) {
    return new Basis(
        formula, request.dimensions(), new RandomFeatures().draw(request).parameters());
  }

  @Test
  void detectsWidthRoundedToEven() {
    assertThat(
            findFailedTests(
                r -> generateBasis(r, r.width() + r.width() % 2, r.scale(), r.random())))
        .containsExactly("returnsRequestedWidthAndDimensions");
  }

  @Test
  void detectsPrivateRandomGenerator() {
    SplittableRandom privateRandom = new SplittableRandom(1);
    assertThat(findFailedTests(r -> generateBasis(r, r.width(), r.scale(), privateRandom)))
        .containsExactly("isDeterministicPerSeedAndThreadSafe");
  }

  @Test
  void detectsIgnoredScale() {
    assertThat(findFailedTests(r -> generateBasis(r, r.width(), 1, r.random())))
        .containsExactly("frequencyIncreasesWithBindingScale");
  }

  @Test
  void detectsIgnoredActivation() {
    assertThat(
            findFailedTests(r -> generateBasisWithFormula(r, Basis.affine(r.dimensions()).sin())))
        .containsExactly("reportsWhetherFormulaDependsOnActivation");
  }

  @Test
  void detectsInfiniteDerivativeOnBoundary() {
    Expr root = Basis.coordinate(0).plus(1).sqrt().times(1e-6);
    assertThat(
            findFailedTests(r ->
                generateBasisWithFormula(
                    r, r.activation().apply(Basis.affine(r.dimensions()).plus(root)))))
        .containsExactly("hasFiniteValuesAndDerivativesOnReferenceBox");
  }

  @Test
  void detectsMissingBias() {
    assertThat(
            findFailedTests(r -> {
              Expr unbiased = Basis.affine(r.dimensions()).minus(Basis.parameter(r.dimensions()));
              return generateBasisWithFormula(r, r.activation().apply(unbiased));
            }))
        .containsExactly("approximatesSmoothFunctionAtSomeScale");
  }
}
