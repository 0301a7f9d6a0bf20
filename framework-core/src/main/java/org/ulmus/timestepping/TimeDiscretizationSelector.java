package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.ulmus.context.FitResult;
import org.ulmus.context.SolveContext;
import org.ulmus.discovery.registry.Components;
import org.ulmus.fit.Progress;
import org.ulmus.forms.ConditionCount;
import org.ulmus.forms.FormSystem;
import org.ulmus.input.InputException;
import org.ulmus.input.Options;
import org.ulmus.problem.Problem;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.spi.Coefficients;

/** Selects time stepping or a space-time discretization. */
public final class TimeDiscretizationSelector {
  /** The options that apply only to time stepping. */
  private static final List<String> TIME_STEPPING_KEYS = List.of("tableau", "stages", "steps");

  private static final String DEFAULT_TABLEAU = "radau-iia";
  private static final int MAX_STAGES = 12;

  /** The forms for time stepping; empty for a space-time discretization. */
  public final Optional<FormSystem> system;

  private final Optional<InitialValueProblem> selectedProblem;

  /** Notes for the report, on input that the user may want to change. */
  public final List<String> notes = new ArrayList<>();

  private final Options options;
  private final Components components;

  public TimeDiscretizationSelector(
      Problem problem, boolean automatic, Options options, Components components) {
    this.options = options;
    this.components = components;
    String choice = options.choice("time", "auto", "marching", "coordinate");
    Optional<String> forcingKey =
        choice.equals("marching")
            ? Optional.of("time")
            : TIME_STEPPING_KEYS.stream().filter(options::has).findFirst();
    Optional<InitialValueProblem> candidate = Optional.empty();
    try {
      if (!automatic
          || choice.equals("coordinate")
          || !problem.measurements().isEmpty()
          || !problem.parameters().isEmpty()) {
        throw new InitialValueProblem.NotAnInitialValueProblemException(
            choice.equals("coordinate")
                ? "fit.time is coordinate."
                : "A problem with hidden_dim, parameters or data uses a space-time"
                    + " discretization.");
      }
      candidate = Optional.of(new InitialValueProblem(problem));
    } catch (InitialValueProblem.NotAnInitialValueProblemException e) {
      if (forcingKey.isPresent()) {
        throw new InputException(
            "fit."
                + forcingKey.get()
                + " requires time stepping, which does not apply here. "
                + e.getMessage()
                + " Remove "
                + forcingKey.get()
                + ".",
            e);
      }
    }
    selectedProblem =
        forcingKey.isPresent() ? candidate : candidate.filter(this::isTimeSteppingPreferred);
    // If a condition is missing, one cheap space-time iteration gives a result to report.
    system =
        selectedProblem
            .map(initialValueProblem ->
                new FormSystem(
                    problem,
                    initialValueProblem.reduction.equations,
                    initialValueProblem.computationalDomain))
            .filter(forms -> new ConditionCount(forms).findDeficit().isEmpty());
    selectedProblem.ifPresent(initialValueProblem ->
        IntStream.range(0, initialValueProblem.orders.length)
            .filter(k ->
                initialValueProblem.orders[k] == 0
                    && initialValueProblem.initialValues.containsKey(
                        initialValueProblem.getTimeDerivative(k, 0)))
            .forEach(k ->
                notes.add(
                    "The unknown "
                        + problem.unknowns().get(k)
                        + " is algebraic, so its initial value is used only as an initial"
                        + " guess.")));
  }

  /** Integrates in time. The system of {@code context} must be {@link #system}. */
  public FitResult integrate(SolveContext context, Consumer<Progress> listener) {
    InitialValueProblem initialValueProblem = selectedProblem.orElseThrow();
    return new TimeIntegrator(
            new IntegrationContext(
                context, initialValueProblem, selectTableau(initialValueProblem)),
            listener)
        .integrate();
  }

  /**
   * Above three spatial dimensions, one step needs as many columns as a smooth space-time solution.
   */
  private boolean isTimeSteppingPreferred(InitialValueProblem initialValueProblem) {
    if (!components.getNames(ButcherTableau.class).contains(DEFAULT_TABLEAU)) {
      notes.add("Time stepping requires plugin-tableaux, so a space-time discretization was used.");
      return false;
    }
    return initialValueProblem.computationalDomain.domain.dimensions() <= 3;
  }

  /**
   * Selects the tableau. More stages allow larger steps, but the cost of a step is cubic in the
   * stage count.
   */
  private Coefficients selectTableau(InitialValueProblem initialValueProblem) {
    ButcherTableau family =
        InputException.withSourceLocation(
            "fit.tableau",
            () ->
                components.require(ButcherTableau.class, options.text("tableau", DEFAULT_TABLEAU)));
    int dimensionCount = initialValueProblem.computationalDomain.domain.dimensions();
    double digits = -Math.log10(initialValueProblem.problem.tolerance());
    int maxDefaultStageCount =
        dimensionCount == 0
            ? 9
            : dimensionCount == 1
                ? (initialValueProblem.orders.length == 1 ? 8 : 6)
                : dimensionCount == 2 && initialValueProblem.orders.length == 1 ? 7 : 4;
    int stageCount =
        options.count(
            "stages",
            (int)
                Math.min(
                    maxDefaultStageCount,
                    Math.max(
                        dimensionCount < 2 ? 5 : 3,
                        Math.round(dimensionCount < 2 ? digits + 1 : 0.8 * digits))),
            MAX_STAGES);
    return InputException.withSourceLocation(
        "fit.stages", () -> family.coefficients(stageCount, options));
  }
}
