package org.ulmus.train.rkpinn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.discovery.registry.Components;
import org.ulmus.input.Options;
import org.ulmus.network.Architecture;
import org.ulmus.problem.Problem;
import org.ulmus.spi.Activation;
import org.ulmus.spi.ComputeBackend;
import org.ulmus.train.TrainSettings;

/** Backpropagation against central differences of the loss, which use only the forward pass. */
class GradientTest {
  private static final Components COMPONENTS =
      Components.discover(GradientTest.class.getClassLoader());

  private static Problem createProblem(int order) {
    return Problem.builder()
        .domain("x", 0, 2)
        .domain("y", 0, 1)
        .domain("t", 0, 1)
        .periodic("y")
        .unknowns("u", "v")
        .equation("u_t = " + (order == 1 ? "u_y" : "u_xy + lap(u)") + " - v*u_x")
        .equation("2*v_t = sin(u) + x")
        .condition("u = t on x = 0")
        .condition("dn(u) + u^2 = 1 on x = 2")
        .condition("u = x on t = 0")
        .condition("v = cos(x) on t = 0")
        .build();
  }

  static List<String> activations() {
    return COMPONENTS.getNames(Activation.class);
  }

  @ParameterizedTest
  @MethodSource("activations")
  void gradientAndJacobianMatchFiniteDifferences(String name) {
    EvolutionProblem evolution = new EvolutionProblem(createProblem(name.equals("relu") ? 1 : 2));
    TrainSettings settings =
        TrainSettings.defaults()
            .with("tableau", "gauss")
            .with("stages", 2)
            .with("time_mesh", List.of(0, 0.3, 1))
            .with("n_x_train", 70);
    SplittableRandom random = new SplittableRandom(1);
    double[][] initial = InitialValues.samplePoints(evolution, settings, 9, random);
    List<LossTerm> terms =
        new LossBuilder(
                evolution,
                new ResolvedTrainSettings(evolution, settings, COMPONENTS),
                new Ansatz(evolution, initial))
            .createTerms(initial, 2);
    Architecture architecture =
        new Architecture(
            evolution.domain,
            2,
            3,
            2,
            COMPONENTS.resolveActivation(name).apply(Architecture.ARGUMENT));
    double[] parameters = random.doubles(architecture.getParameterCount(), -1, 1).toArray();
    try (Device device = COMPONENTS.require(ComputeBackend.class, "simd").open(Options.NONE);
        Objective objective = new Objective(device, architecture, terms, random)) {
      double[] gradient = new double[parameters.length];
      double loss = objective.computeGradient(parameters, gradient).total();
      Matrix gram = device.allocate(parameters.length + 1, parameters.length + 1);
      objective.computeGram(parameters, gram);
      double[] lastColumn = gram.column(parameters.length).download();
      assertThat(lastColumn[parameters.length]).isCloseTo(loss, withinPercentage(1e-10));
      for (int i = 0; i < parameters.length; i++) {
        double[] perturbed = parameters.clone();
        perturbed[i] += 1e-7;
        double forwardLoss = objective.computeLoss(perturbed).total();
        perturbed[i] -= 2e-7;
        assertThat(gradient[i])
            .isCloseTo(
                (forwardLoss - objective.computeLoss(perturbed).total()) / 2e-7,
                within(1e-7 * loss));
        assertThat(2 * lastColumn[i]).isCloseTo(gradient[i], within(1e-11 * loss));
      }
    }
  }
}
