package org.ulmus.context;

import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import org.ulmus.expr.Expr;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;

/** The text of every termination reason. */
public final class TerminationMessages {
  private static final String NOT_UNIQUE = "The problem has a continuum of solutions: ";
  private static final String REGULARIZE =
      "Regularize the discontinuity, for example with tanh(1000*v) for the sign of v.";

  private TerminationMessages() {}

  /**
   * Returns the reason, followed by how far a failed solve got.
   *
   * @param endTime the time at which integration stopped, if that is before the end of the span
   */
  public static String describe(
      TerminationReason reason,
      OptionalDouble errorEstimate,
      double tolerance,
      OptionalDouble endTime) {
    String cause = describe(reason);
    if (endTime.isPresent()) {
      return cause
          + String.format(Locale.ROOT, " The solution ends at t = %.6g.", endTime.getAsDouble());
    }
    return reason.status() == Status.NOT_CONVERGED && errorEstimate.orElse(1) < 1
        ? cause
            + String.format(
                Locale.ROOT,
                " The error estimate is %.1e (tolerance = %.1e).",
                errorEstimate.getAsDouble(),
                tolerance)
        : cause;
  }

  /**
   * Returns the reason for which a training ended and, if it is {@code fitted}, whether it met the
   * tolerance.
   */
  public static String describeTraining(
      TerminationReason reason, OptionalDouble errorEstimate, double tolerance) {
    if (reason.status() != Status.FITTED) {
      return describe(reason);
    }
    double estimate = errorEstimate.orElseThrow();
    return describe(reason)
        + String.format(
            Locale.ROOT,
            " The estimated error, %.1e, is %s the tolerance, %.1e.",
            estimate,
            estimate <= tolerance ? "within" : "above",
            tolerance);
  }

  /** Returns the cause with its values, and the setting that would remove it. */
  public static String describe(TerminationReason reason) {
    // Linking the pattern switch loads every case, which would slow a successful cold start.
    if (reason instanceof TerminationReason.Converged converged) {
      return describe(converged);
    }
    return switch (reason) {
      case TerminationReason.Converged converged -> describe(converged);
      case TerminationReason.FixedSize _ -> "The size is fixed, so the error is not estimated.";
      case TerminationReason.Trained(var stop, double loss) ->
          String.format(Locale.ROOT, "%s (loss = %.1e).", describe(stop), loss);
      case TerminationReason.Timeout(double maxSeconds) ->
          "Timeout: the solve cannot finish within max_seconds = "
              + Expr.constant(maxSeconds)
              + ". Raise max_seconds, or ask for less accuracy.";
      case TerminationReason.MemoryLimit(double required, double max) ->
          String.format(
              Locale.ROOT,
              "Memory limit: the next factorization needs %.0f MB, and %.0f MB are allowed. Raise"
                  + " fit.max_megabytes, and -Xmx with it.",
              required,
              max);
      case TerminationReason.FeatureLimit(int count, int max) ->
          String.format(
              Locale.ROOT,
              "Feature limit: refinement needs %d features, and %d are allowed. Raise"
                  + " fit.max_hidden_dim.",
              count,
              max);
      case TerminationReason.Stagnation(int count, var point) ->
          String.format(
              Locale.ROOT,
              "Refinement stagnated: the error estimate did not halve in %d iterations. The"
                  + " residual is largest near %s: check that point for a singularity, or for"
                  + " conditions that contradict each other.",
              count,
              describe(point));
      case TerminationReason.PatchSizeUnderflow(var point) ->
          "Patch size underflow: the patch at "
              + describe(point)
              + " cannot be split in float64. Check that point for a singularity.";
      case TerminationReason.RoundingLimit _ ->
          "Rounding errors, or the feature map, limit the accuracy. Raise the tolerance.";
      case TerminationReason.IllConditioned(double amplification) ->
          String.format(
              Locale.ROOT,
              "The discrete problem is ill-conditioned, as near a resonance, under growth or in a"
                  + " slender body: it amplifies residuals by a factor of %.0e or more. Raise the"
                  + " tolerance.",
              amplification);
      case TerminationReason.ResidualTooLarge(String constraint, double residual, String setting) ->
          String.format(
              Locale.ROOT,
              "The relative residual%s is %.1e, above the limit of %.0e. %s",
              constraint.isEmpty() ? "" : " of '" + constraint + "'",
              residual,
              Status.MAX_FITTED_RESIDUAL,
              suggestChange(setting));
      case TerminationReason.ErrorTooLarge(double estimate, String setting) ->
          String.format(
              Locale.ROOT,
              "The network's estimated error is %.1e, above the tolerance and the limit of %.0e."
                  + " %s",
              estimate,
              Status.MAX_FITTED_RESIDUAL,
              suggestChange(setting));
      case TerminationReason.ErrorNotEstimated(String cause) ->
          "The network's residual is small, but its error is unknown: the reference solve ended as"
              + " '"
              + cause
              + "'. Run solve on the same problem for the details.";
      case TerminationReason.FluxImbalance(double imbalance, var point) ->
          String.format(
              Locale.ROOT,
              "The sources and boundary fluxes do not balance: %.1e of them is lost, mostly near"
                  + " %s. Enlarge a very small source there, or lower a very large contrast.",
              imbalance,
              describe(point));
      case TerminationReason.SearchLimit(String constraint, int boxCount) ->
          String.format(
              Locale.ROOT,
              "The search for the switches and peaks of '%s' reached its limit of %d boxes, so some"
                  + " may be unresolved. Shorten the range, or simplify the expression.",
              constraint,
              boxCount);
      case TerminationReason.UnstableGrowth(double time, double amplification) ->
          String.format(
              Locale.ROOT,
              "Perturbations grow by a factor of %.0e or more by t = %.6g, which amplifies rounding"
                  + " errors above the tolerance. End the time span earlier, or raise the"
                  + " tolerance.",
              amplification,
              time);
      case TerminationReason.ContinuationFailure(double fraction) ->
          String.format(
              Locale.ROOT,
              "No solution was found: Newton's method diverged from the guess, and continuation"
                  + " reached %.3g%% of the nonlinear terms, which is the result given. The problem"
                  + " may have no solution, as past a fold; if it has one, give a guess near it.",
              100 * fraction);
      case TerminationReason.SingularOperator _ ->
          "The operator is singular, so the problem has a continuum of solutions or none. Check for"
              + " a missing condition or a resonance; if the problem is nonlinear, give another"
              + " guess.";
      case TerminationReason.IncompatibleSources(double residual) ->
          String.format(
              Locale.ROOT,
              "The problem has no solution: its sources and conditions are incompatible (relative"
                  + " residual = %.1e). Check for sources that no flux balances, or for forcing at"
                  + " a resonance.",
              residual);
      case TerminationReason.SurplusConditions(var point, int required, int given) ->
          "The problem has no solution: the boundary at "
              + describe(point)
              + describeCounts(required, given)
              + " Remove the surplus condition.";
      case TerminationReason.InconsistentInitialValues(String constraint, int order) ->
          "The problem has no solution: the initial values violate "
              + (order == 0 ? "" : "time derivative " + order + " of ")
              + "'"
              + constraint
              + "'. Correct them, to as many digits as the tolerance requires.";
      case TerminationReason.NullSpace _ ->
          NOT_UNIQUE
              + "a nonzero function satisfies the homogeneous equations and conditions to rounding."
              + " If only derivatives are given, fix the value at one point; otherwise check for a"
              + " resonance or for exponential growth.";
      case TerminationReason.MissingAxisConditions(String coordinate, int required, int given) ->
          NOT_UNIQUE
              + "the coordinate "
              + coordinate
              + describeCounts(required, given)
              + " Add a condition at a fixed "
              + coordinate
              + ".";
      case TerminationReason.MissingBoundaryConditions(var point, int required, int given) ->
          NOT_UNIQUE
              + "the boundary at "
              + describe(point)
              + describeCounts(required, given)
              + " Add the missing condition.";
      case TerminationReason.UnidentifiableParameters(var names) ->
          "The data do not identify "
              + String.join(", ", names)
              + ": other values fit them equally well. Fix a parameter under let, or add"
              + " measurements that depend on it.";
      case TerminationReason.ParameterSearchFailure _ ->
          "The iteration for the parameters did not converge. Give starting values, or a guess,"
              + " nearer the solution; and check that no parameter only rescales an unmeasured"
              + " unknown.";
      case TerminationReason.InsufficientData _ ->
          "The data replace conditions, and do not determine the solution to the tolerance. Add"
              + " data or conditions, or raise the tolerance.";
      case TerminationReason.BlowUp(double time) ->
          String.format(
              Locale.ROOT, "The solution blows up near t = %.6g. End the time span earlier.", time);
      case TerminationReason.Chattering(double time, int count) ->
          String.format(
              Locale.ROOT,
              "Chattering at t = %.6g: %d events within 0.1%% of the time span (sliding mode). %s",
              time,
              count,
              REGULARIZE);
      case TerminationReason.StepSizeUnderflow(double time, double stepSize, var cause) ->
          String.format(
              Locale.ROOT,
              "Step size underflow at t = %.6g: h = %.1e. %s",
              time,
              stepSize,
              describe(cause));
      case TerminationReason.StageSolveFailure(double time) ->
          String.format(
              Locale.ROOT,
              "Newton's method diverged in the step from t = %.6g. Raise fit.steps, or remove it.",
              time);
      case TerminationReason.InitialValuesNotEnforced(double residual, double weight) ->
          String.format(
              Locale.ROOT,
              "The relative residual of the initial values is %.1e. %s",
              residual,
              weight == 0
                  ? "With train.ic_weight = 0, the loss ignores them."
                  : "The loss penalizes only their gradient, so they must be continuous and agree"
                      + " with the Dirichlet conditions.");
      case TerminationReason.NonFiniteLoss(int step, String term) ->
          String.format(
              Locale.ROOT,
              "The loss of the %s became non-finite at step %d, so the last finite model was kept."
                  + " Check for a function outside its domain, or lower train.learning_rate.",
              term,
              step);
      case TerminationReason.Interrupted _ -> "Training was interrupted.";
      case TerminationReason.Unrecorded _ -> "The model does not record why it ended.";
    };
  }

  private static String describe(TerminationReason.Converged reason) {
    return String.format(
        Locale.ROOT,
        "The estimated error, %.1e, is within the tolerance, %.1e.",
        reason.errorEstimate(),
        reason.tolerance());
  }

  private static String describe(TerminationReason.OptimizerStop stop) {
    return switch (stop) {
      case LOSS_TARGET -> "The loss reached its target";
      case STEP_LIMIT -> "Training reached train.steps before the loss reached its target";
      case STAGNATION -> "The loss stagnated above its target";
    };
  }

  private static String describe(TerminationReason.ProbableCause cause) {
    return switch (cause) {
      case INITIAL_VALUES ->
          "The initial values may violate a constraint, be discontinuous, or lie where a term is"
              + " not differentiable, as sqrt(u) is not at 0.";
      case DISCONTINUITY ->
          "Events may accumulate there, or make a multiplier discontinuous. " + REGULARIZE;
      case SINGULARITY -> "The solution may form a shock or a singularity there.";
    };
  }

  private static String describe(Map<String, Double> point) {
    return point.entrySet().stream()
        .map(entry -> String.format(Locale.ROOT, "%s = %.6g", entry.getKey(), entry.getValue()))
        .collect(Collectors.joining(", "));
  }

  private static String describeCounts(int requiredCount, int givenCount) {
    return String.format(
        Locale.ROOT,
        " requires %d condition%s, and has %d.",
        requiredCount,
        requiredCount == 1 ? "" : "s",
        givenCount);
  }

  private static String suggestChange(String setting) {
    return switch (setting) {
      case "guess" ->
          "Newton's method may have stagnated: give a guess nearer the solution, or raise"
              + " fit.hidden_dim.";
      case "fit.hidden_dim" ->
          "Raise fit.hidden_dim, or change fit.w_scale; without hidden_dim, solve chooses both.";
      case "train.n_x_train" ->
          "The training points are too sparse: raise train.n_x_train or train.slabs.";
      case "train.width" -> "Raise train.width or train.slabs.";
      default -> "Raise " + setting + ".";
    };
  }
}
