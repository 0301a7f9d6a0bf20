package org.ulmus.adaptivity;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.ulmus.assembly.FieldEvaluator;
import org.ulmus.assembly.ResidualEvaluation;
import org.ulmus.context.SolveContext;
import org.ulmus.forms.ConditionCount;
import org.ulmus.forms.ConditionMismatch;
import org.ulmus.forms.FormSystem;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.mesh.Mesh;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PiecewiseExpansion;

/**
 * Validates a fixed-size fit by its residual at validation points and a probe for null functions.
 */
public final class FixedFitValidator {
  private static final int MIN_VALIDATION_POINTS = 128;
  private static final int SCAN_POINT_COUNT = 1024;

  private final SolveContext context;
  private final FormSystem system;
  private final BasisOrder basisOrder;
  private final KernelCache kernels;
  private final boolean hasData;
  private final IterationFactory iterationFactory;

  public FixedFitValidator(
      SolveContext context, BasisOrder basisOrder, KernelCache kernels, boolean hasData) {
    this.context = context;
    this.basisOrder = basisOrder;
    this.kernels = kernels;
    this.hasData = hasData;
    system = context.system;
    iterationFactory = new IterationFactory(context, system.problem.tolerance(), SCAN_POINT_COUNT);
  }

  /** Evaluates the residual of a single-patch solution. Throws if a coefficient is undefined. */
  public ResidualEvaluation evaluateResidual(PiecewiseExpansion solution) {
    try (var _ = Profiler.enter(Phase.ESTIMATION)) {
      Discretization space =
          new Discretization(
              system,
              Mesh.createCoarsest(system.computationalDomain, basisOrder),
              kernels,
              system.getEquilibratedScales(),
              List.of(solution.getPatches().getFirst().expansion().space()),
              List.of(new double[system.domain.dimensions()]));
      ResidualEvaluation validation =
          iterationFactory.evaluateResidual(space, solution, new double[0], MIN_VALIDATION_POINTS);
      if (Double.isNaN(validation.relativeResidual)) {
        validation.collocation.requireDefined();
      }
      return validation;
    }
  }

  /** Data may replace conditions, so with data only the residual is checked. */
  public TerminationReason determineReason(
      PiecewiseExpansion solution, ResidualEvaluation validation, double rowCount) {
    Optional<ConditionMismatch> missingConditions =
        hasData ? Optional.empty() : new ConditionCount(system).findDeficit();
    if (missingConditions.isPresent()) {
      return toReason(missingConditions.get());
    }
    if (validation.relativeResidual > Status.MAX_FITTED_RESIDUAL) {
      return new TerminationReason.ResidualTooLarge(
          validation.maxResidualConstraint, validation.relativeResidual, suggestSetting(rowCount));
    }
    if (hasData) {
      return new TerminationReason.FixedSize();
    }
    ConditionEstimate conditionEstimate =
        ConditionEstimate.probe(
            iterationFactory,
            system,
            new IterationFactory.InitialState(
                FieldEvaluator.of(solution, system.unknowns),
                InverseState.createInitial(system.problem),
                system.getEquilibratedScales(),
                1),
            context.random);
    if (conditionEstimate.indicatesNonUniqueness(system)) {
      return new TerminationReason.SingularOperator();
    }
    if (conditionEstimate.isIllConditioned()) {
      context.settings.notes.add(
          String.format(
              Locale.ROOT,
              "The problem amplifies residuals by a factor of about %.0e, so the error may be far"
                  + " above the residual. Remove hidden_dim to get an error estimate.",
              conditionEstimate.factor()));
    }
    return new TerminationReason.FixedSize();
  }

  private String suggestSetting(double rowCount) {
    if (!hasData && rowCount < (double) basisOrder.getFeatureCount() * system.unknowns.size()) {
      return "fit.points";
    }
    return system.linear ? "fit.hidden_dim" : "guess";
  }

  /** Returns the reason for a count of conditions that is too low. */
  static TerminationReason toReason(ConditionMismatch missingConditions) {
    return switch (missingConditions) {
      case ConditionMismatch.AlongAxis(String coordinate, int required, int given) ->
          new TerminationReason.MissingAxisConditions(coordinate, required, given);
      case ConditionMismatch.AtPoint(var point, int required, int given) ->
          new TerminationReason.MissingBoundaryConditions(point, required, given);
    };
  }
}
