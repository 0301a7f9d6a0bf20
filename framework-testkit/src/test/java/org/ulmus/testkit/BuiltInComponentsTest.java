package org.ulmus.testkit;

import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.input.Options;
import org.ulmus.spi.Activation;
import org.ulmus.spi.FeatureMap;
import org.ulmus.spi.Solver;

/** Runs the contract tests on every component that the core registers. */
class BuiltInComponentsTest {
  private static <T> List<T> loadProviders(Class<T> extensionPoint) {
    return ServiceLoader.load(extensionPoint).stream().map(ServiceLoader.Provider::get).toList();
  }

  @Nested
  @ParameterizedClass
  @MethodSource("loadComponents")
  class Activations extends ActivationContract {
    @Parameter Activation activation;

    static List<Activation> loadComponents() {
      return loadProviders(Activation.class);
    }

    @Override
    protected Activation activation() {
      return activation;
    }
  }

  @Nested
  @ParameterizedClass
  @MethodSource("loadComponents")
  class FeatureMaps extends FeatureMapContract {
    @Parameter FeatureMap featureMap;

    static List<FeatureMap> loadComponents() {
      return loadProviders(FeatureMap.class);
    }

    @Override
    protected FeatureMap featureMap() {
      return featureMap;
    }
  }

  @Nested
  @ParameterizedClass
  @MethodSource("loadComponents")
  class Solvers extends SolverContract {
    @Parameter Solver solver;

    static List<Solver> loadComponents() {
      return loadProviders(Solver.class);
    }

    @Override
    protected Solver solver() {
      return solver;
    }

    @Override
    protected Options options() {
      return Options.of("prior_precision", 1e-8);
    }
  }
}
