package org.ulmus.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.context.TerminationMessages;
import org.ulmus.io.Json;

class TerminationReasonTest {
  private static final Map<String, Double> POINT = Map.of("x", 0.25);

  /** One of each case, with its code and its stored type. Saved models and scripts rely on both. */
  static List<Arguments> reasons() {
    return List.of(
        Arguments.of(new TerminationReason.Converged(1e-7, 1e-6), "converged", "converged"),
        Arguments.of(new TerminationReason.FixedSize(), "fixed_size", "fixed_size"),
        Arguments.of(
            new TerminationReason.Trained(TerminationReason.OptimizerStop.STEP_LIMIT, 1e-8),
            "trained",
            "trained"),
        Arguments.of(new TerminationReason.Timeout(0.5), "timeout", "timeout"),
        Arguments.of(new TerminationReason.MemoryLimit(900, 800), "memory_limit", "memory_limit"),
        Arguments.of(
            new TerminationReason.FeatureLimit(500, 400), "feature_limit", "feature_limit"),
        Arguments.of(new TerminationReason.Stagnation(25, POINT), "stagnation", "stagnation"),
        Arguments.of(
            new TerminationReason.PatchSizeUnderflow(POINT),
            "patch_size_underflow",
            "patch_size_underflow"),
        Arguments.of(new TerminationReason.RoundingLimit(), "rounding_limit", "rounding_limit"),
        Arguments.of(
            new TerminationReason.IllConditioned(1e9), "ill_conditioned", "ill_conditioned"),
        Arguments.of(
            new TerminationReason.ResidualTooLarge("u = 0 on x = 0", 0.3, "fit.points"),
            "residual_too_large",
            "residual_too_large"),
        Arguments.of(
            new TerminationReason.ErrorTooLarge(0.2, "train.width"),
            "error_too_large",
            "error_too_large"),
        Arguments.of(
            new TerminationReason.ErrorNotEstimated("stagnation"),
            "error_not_estimated",
            "error_not_estimated"),
        Arguments.of(
            new TerminationReason.FluxImbalance(0.1, POINT), "flux_imbalance", "flux_imbalance"),
        Arguments.of(
            new TerminationReason.SearchLimit("u = 0 on x = 0", 1000),
            "search_limit",
            "search_limit"),
        Arguments.of(
            new TerminationReason.UnstableGrowth(2, 1e12), "unstable_growth", "unstable_growth"),
        Arguments.of(
            new TerminationReason.ContinuationFailure(0.8),
            "continuation_failure",
            "continuation_failure"),
        Arguments.of(
            new TerminationReason.SingularOperator(), "singular_operator", "singular_operator"),
        Arguments.of(
            new TerminationReason.IncompatibleSources(0.5), "no_solution", "incompatible_sources"),
        Arguments.of(
            new TerminationReason.SurplusConditions(POINT, 1, 2),
            "no_solution",
            "surplus_conditions"),
        Arguments.of(
            new TerminationReason.InconsistentInitialValues("x^2 = 1", 1),
            "no_solution",
            "inconsistent_initial_values"),
        Arguments.of(new TerminationReason.NullSpace(), "not_unique", "null_space"),
        Arguments.of(
            new TerminationReason.MissingAxisConditions("x", 2, 1),
            "not_unique",
            "missing_axis_conditions"),
        Arguments.of(
            new TerminationReason.MissingBoundaryConditions(POINT, 1, 0),
            "not_unique",
            "missing_boundary_conditions"),
        Arguments.of(
            new TerminationReason.UnidentifiableParameters(List.of("a", "b")),
            "not_unique",
            "unidentifiable_parameters"),
        Arguments.of(
            new TerminationReason.ParameterSearchFailure(),
            "parameter_search_failure",
            "parameter_search_failure"),
        Arguments.of(
            new TerminationReason.InsufficientData(), "insufficient_data", "insufficient_data"),
        Arguments.of(new TerminationReason.BlowUp(0.25), "blow_up", "blow_up"),
        Arguments.of(new TerminationReason.Chattering(1.57, 200), "chattering", "chattering"),
        Arguments.of(
            new TerminationReason.StepSizeUnderflow(
                0.25, 1e-12, TerminationReason.ProbableCause.SINGULARITY),
            "step_size_underflow",
            "step_size_underflow"),
        Arguments.of(
            new TerminationReason.StageSolveFailure(0.5),
            "stage_solve_failure",
            "stage_solve_failure"),
        Arguments.of(
            new TerminationReason.InitialValuesNotEnforced(0.2, 0),
            "initial_values_not_enforced",
            "initial_values_not_enforced"),
        Arguments.of(
            new TerminationReason.NonFiniteLoss(3, "equations"),
            "non_finite_loss",
            "non_finite_loss"),
        Arguments.of(new TerminationReason.Interrupted(), "interrupted", "interrupted"),
        Arguments.of(
            new TerminationReason.Unrecorded(Status.CONVERGED), "unrecorded", "unrecorded"));
  }

  @ParameterizedTest
  @MethodSource("reasons")
  void hasStableNamesAndRoundTripsThroughJson(TerminationReason reason, String code, String type)
      throws IOException {
    Json stored =
        Json.read(Json.write(StoredReason.write(reason)).getBytes(StandardCharsets.UTF_8));
    assertThat(reason.code()).isEqualTo(code);
    assertThat(stored.get("type").asString()).isEqualTo(type);
    assertThat(StoredReason.read(stored, reason.status())).isEqualTo(reason);
  }

  @Test
  void everyCaseIsListedAndHasDistinctMessage() {
    List<TerminationReason> listedReasons =
        reasons().stream().map(arguments -> (TerminationReason) arguments.get()[0]).toList();
    assertThat(Arrays.stream(TerminationReason.class.getDeclaredClasses()).filter(Class::isRecord))
        .allMatch(type -> listedReasons.stream().anyMatch(type::isInstance));
    assertThat(listedReasons.stream().map(TerminationMessages::describe)).doesNotHaveDuplicates();
  }

  @Test
  void messageNamesValuesAndSetting() {
    assertThat(
            TerminationMessages.describe(
                new TerminationReason.Timeout(0.5),
                OptionalDouble.of(3.2e-4),
                1e-6,
                OptionalDouble.empty()))
        .contains("max_seconds = 0.5", "3.2e-04", "1.0e-06");
  }
}
