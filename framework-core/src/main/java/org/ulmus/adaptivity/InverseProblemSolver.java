package org.ulmus.adaptivity;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.FieldEvaluator;
import org.ulmus.assembly.RowWeights;
import org.ulmus.numerics.Vectors;
import org.ulmus.solvers.sparse.EliminationTree;
import org.ulmus.space.PiecewiseExpansion;

/**
 * Solves for the fields and the parameters jointly on one mesh, with measurements as additional
 * rows. A problem without parameters or measurements takes a single {@link GaussNewtonSolver}.
 *
 * <p>At equal weights, least squares violates the equations to fit the noise. At too low a data
 * weight, it ignores the data to reduce the discretization residual. So the data weight is lowered
 * only while the equation residual decreases.
 */
final class InverseProblemSolver implements AutoCloseable {

  /** The bounds on the factor by which one step lowers the data weight. */
  private static final double MAX_WEIGHT_FACTOR = 0.1;

  private static final double MIN_WEIGHT_FACTOR = 1e-4;
  private static final double REWEIGHTING_THRESHOLD = 0.4;

  /** An equation residual below this fraction of the tolerance needs no further reduction. */
  private static final double NEGLIGIBLE_RESIDUAL_FRACTION = 1e-4;

  /** An equation residual causes spurious singular values of up to this multiple of itself. */
  private static final double SPURIOUS_SINGULAR_VALUE_RATIO = 30;

  private static final double SIGNIFICANT_RESIDUAL_RATIO = 0.03;
  private static final int MAX_REWEIGHTINGS = 6;
  private static final double UNDERDETERMINED_AMPLIFICATION = 1e10;

  /**
   * Above this discretization error, the data are needed to stabilize the solution. A very small
   * equation residual may itself be caused by the data.
   */
  private static final double MAX_RESOLVED_ERROR = 0.01;

  private static final double MIN_SINGULAR_VALUE = 1e-11;
  private static final double MAX_SINGULAR_VALUE_CUTOFF = 1e-4;

  GaussNewtonSolver solver;
  InverseState inverseState;

  private final Discretization space;
  private final CollocationSet collocation;
  private final EliminationTree eliminationTree;
  private final Observations data;
  final DataWeights weights;
  private final double tolerance;

  /** The residual amplification of the forward problem; infinite if it is underdetermined. */
  private double forwardAmplification = Double.POSITIVE_INFINITY;

  InverseProblemSolver(
      Discretization space,
      CollocationSet collocation,
      EliminationTree eliminationTree,
      Observations data,
      IterationFactory.InitialState initialState,
      double tolerance) {
    this.space = space;
    this.collocation = collocation;
    this.eliminationTree = eliminationTree;
    this.data = data;
    this.tolerance = tolerance;
    weights = new DataWeights(space, data);
    // The data weight of the previous basis may be too low for this one.
    inverseState =
        data.determinesFunctions
            ? initialState.inverseState
            : initialState.inverseState.withDataWeight(
                Math.min(1, initialState.inverseState.dataWeight / MAX_WEIGHT_FACTOR));
    FieldEvaluator fields = initialState.fields;
    if (!data.sets.isEmpty() && inverseState.dataMisfits.length == 0 && !space.system.linear) {
      try (GaussNewtonSolver smoothed =
          solve(fields, inverseState, weights.createInitialWeights(), 0)) {
        fields = smoothed.getFields();
      }
    }
    solver =
        solve(
            fields,
            inverseState,
            weights.createRowWeights(inverseState, false),
            initialState.maxSteps);
    // Newton's method may diverge at a low data weight that suited a coarser basis.
    if (!solver.converged && inverseState.dataWeight < 1) {
      solver.close();
      inverseState = inverseState.withDataWeight(1);
      solver =
          solve(
              fields,
              inverseState,
              weights.createRowWeights(inverseState, false),
              initialState.maxSteps);
    }
    try {
      inverseState = computeInverseState(solver, inverseState.dataWeight);
      if (!data.sets.isEmpty() && initialState.maxSteps > 1) {
        balanceSetWeights();
        forwardAmplification =
            data.determinesFunctions || data.degreesOfFreedom > inverseState.parameters.length
                ? Double.POSITIVE_INFINITY
                : estimateForwardAmplification();
        for (boolean lowered = true; lowered && solver.converged; ) {
          lowered = lowerDataWeight();
        }
        balanceSetWeights();
      }
    } catch (RuntimeException e) {
      solver.close();
      throw e;
    }
  }

  /** Repeats the solve until the ratios of the sets' estimated noise levels converge. */
  private void balanceSetWeights() {
    for (int attempt = 0;
        attempt < MAX_REWEIGHTINGS
            && solver.converged
            && data.sets.size() > 1
            && data.sets.stream().anyMatch(set -> set.noise().isEmpty());
        attempt++) {
      double[] before = weights.estimateNoiseLevels(inverseState);
      GaussNewtonSolver next =
          solve(
              solver.getFields(),
              inverseState,
              weights.createRowWeights(inverseState, false),
              GaussNewtonSolver.MAX_STEPS);
      solver.close();
      solver = next;
      inverseState = computeInverseState(next, inverseState.dataWeight);
      double[] after = weights.estimateNoiseLevels(inverseState);
      DoubleSummaryStatistics ratios =
          IntStream.range(0, after.length)
              .mapToDouble(set -> after[set] / before[set])
              .summaryStatistics();
      if (ratios.getMax() < 1.2 * ratios.getMin()) {
        return;
      }
    }
  }

  private double estimateForwardAmplification() {
    try (GaussNewtonSolver forwardSolver =
        solve(
            solver.getFields(),
            inverseState,
            weights.createRowWeights(inverseState.withDataWeight(0), false),
            0)) {
      double factor = ConditionEstimate.of(forwardSolver, new SplittableRandom(0)).factor();
      return factor < UNDERDETERMINED_AMPLIFICATION ? factor : Double.POSITIVE_INFINITY;
    }
  }

  /** Standard errors require an error well below the noise level, whatever the tolerance. */
  private double computeTargetError() {
    return weights.isNoiseDominated(inverseState) && !data.determinesFunctions
        ? Math.min(
            tolerance, Arrays.stream(weights.estimateNoiseLevels(inverseState)).min().orElse(1))
        : tolerance;
  }

  /** Returns whether the forward problem is well-posed and noisy data could bias its solution. */
  private boolean isSensitiveToData() {
    return Double.isFinite(forwardAmplification)
        && weights.computeWeightedMisfit(inverseState) > computeTargetError() / 10;
  }

  /**
   * Estimates the bias that the data cause in the solution. With amplification, it is far above the
   * equation residual.
   */
  double estimateDataBias() {
    return isSensitiveToData()
        ? weights.computeWeightedMisfit(inverseState)
            * Math.min(
                1,
                Math.pow(inverseState.dataWeight * forwardAmplification, 2)
                    * Math.sqrt(data.countMeasurements()))
        : 0;
  }

  /** Returns whether the data weight was lowered; if not, the state is unchanged. */
  private boolean lowerDataWeight() {
    GaussNewtonSolver.ResidualNorms before = solver.computeResidualNorms();
    boolean biased = isBiased();
    double factor = computeWeightFactor(before, biased);
    if (!(factor < REWEIGHTING_THRESHOLD) || (areEquationsSatisfied() && !biased)) {
      return false;
    }
    InverseState reweighted = inverseState.withDataWeight(factor * inverseState.dataWeight);
    GaussNewtonSolver next =
        solve(
            solver.getFields(),
            reweighted,
            weights.createRowWeights(reweighted, false),
            GaussNewtonSolver.MAX_STEPS);
    double misfitGrowth = next.computeResidualNorms().dataMisfit() / factor / before.dataMisfit();
    boolean misfitUnchanged = misfitGrowth < 1.05 + 3.0 / data.countMeasurements();
    if (!(next.converged
        && ((biased && misfitUnchanged)
            || reducesEquationResidual(next, reweighted, factor, misfitGrowth)))) {
      next.close();
      return false;
    }
    solver.close();
    solver = next;
    inverseState = computeInverseState(next, reweighted.dataWeight);
    return true;
  }

  /** Below this data weight, the parameters would fit the discretization residual, not the data. */
  private double computeMinDataWeight() {
    return Math.sqrt(
        inverseState.rmsResidual
            / forwardAmplification
            / Math.sqrt(weights.computeWeightedMisfit(inverseState)));
  }

  /** Returns whether the data bias a solution that is stable without them. */
  private boolean isBiased() {
    double allowedError =
        Math.max(
            MAX_RESOLVED_ERROR,
            inverseState.rmsResidual < MAX_RESOLVED_ERROR * MAX_RESOLVED_ERROR
                ? 10 * weights.computeWeightedMisfit(inverseState)
                : 0);
    return estimateDataBias() > computeTargetError() / 100
        && computeMinDataWeight() < inverseState.dataWeight / 3
        && inverseState.rmsResidual * forwardAmplification < allowedError;
  }

  private boolean areEquationsSatisfied() {
    double fraction =
        Double.isFinite(forwardAmplification) || data.determinesFunctions
            ? NEGLIGIBLE_RESIDUAL_FRACTION
            : NEGLIGIBLE_RESIDUAL_FRACTION * NEGLIGIBLE_RESIDUAL_FRACTION;
    return inverseState.rmsResidual
        < Math.max(MIN_SINGULAR_VALUE * 1e-3, fraction * computeTargetError());
  }

  /** Returns the next factor to apply to the data weight. */
  private double computeWeightFactor(GaussNewtonSolver.ResidualNorms norms, boolean biased) {
    // While the data dominate, the ratio of the norms indicates how far to lower the weight.
    double proposedFactor =
        biased
            ? Math.max(MAX_WEIGHT_FACTOR / 3, computeMinDataWeight() / inverseState.dataWeight)
            : Math.max(
                MIN_WEIGHT_FACTOR,
                Math.min(MAX_WEIGHT_FACTOR, norms.dataMisfit() / norms.equationResidual() / 5));
    // The weighted data norm must remain at least twice the equation residual norm, or ignoring
    // the data would minimize the objective.
    return Math.max(proposedFactor, 2 * norms.equationResidual() / norms.dataNorm());
  }

  /**
   * Parameters can lower the residual slightly by making the solution easier to represent. So a
   * small reduction that increases the data misfit must also occur with the parameters fixed.
   */
  private boolean reducesEquationResidual(
      GaussNewtonSolver next, InverseState reweighted, double factor, double misfitGrowth) {
    double before = solver.computeResidualNorms().equationResidual();
    double residualRatio = next.computeResidualNorms().equationResidual() / before;
    double requiredRatio = Math.max(0.2, 2 * factor);
    return residualRatio < requiredRatio
        && (residualRatio < SIGNIFICANT_RESIDUAL_RATIO
            || misfitGrowth < 1.5
            || data.determinesFunctions
            || computeResidualWithFixedParameters(reweighted) < requiredRatio * before);
  }

  private double computeResidualWithFixedParameters(InverseState reweighted) {
    try (GaussNewtonSolver fixedParameterSolver =
        solve(solver.getFields(), reweighted, weights.createRowWeights(reweighted, false), 0)) {
      return fixedParameterSolver.computeResidualNorms().equationResidual();
    }
  }

  /** If {@code maxSteps} is 0, takes one step with the parameters fixed. */
  private GaussNewtonSolver solve(
      FieldEvaluator initialFields, InverseState state, RowWeights rowWeights, int maxSteps) {
    double cutoff =
        maxSteps == 0
            ? Double.POSITIVE_INFINITY
            : Math.max(
                MIN_SINGULAR_VALUE,
                Math.min(
                    MAX_SINGULAR_VALUE_CUTOFF * state.dataWeight,
                    SPURIOUS_SINGULAR_VALUE_RATIO * state.rmsResidual));
    return new GaussNewtonSolver(
        space,
        collocation,
        eliminationTree,
        rowWeights,
        new GaussNewtonSolver.InitialIterate(initialFields, state.parameters),
        new GaussNewtonSolver.NewtonOptions(
            maxSteps,
            tolerance,
            new ReducedParameterSystem.SingularValueThresholds(
                cutoff,
                SPURIOUS_SINGULAR_VALUE_RATIO * state.rmsResidual,
                data.countMeasurements())));
  }

  private InverseState computeInverseState(GaussNewtonSolver solved, double dataWeight) {
    double[] dataMisfits = new double[data.sets.size()];
    for (int s = 0; s < collocation.blocks.size(); s++) {
      int set = data.getSetIndex(collocation.blocks.get(s));
      if (set >= 0) {
        double[] blockMisfits = solved.getBlockResiduals(s);
        dataMisfits[set] =
            Math.hypot(
                dataMisfits[set],
                Vectors.computeRms(blockMisfits)
                    * Math.sqrt(
                        (double) blockMisfits.length / data.sets.get(set).samples().count()));
      }
    }
    return new InverseState(
        solved.parameters,
        dataWeight,
        dataMisfits,
        dataMisfits.length + solved.parameters.length == 0
            ? 0
            : solved.computeResidualNorms().rmsResidual());
  }

  /**
   * Returns the standard errors; infinite if a parameter is unidentifiable or the noise unknown.
   */
  double[] computeStandardErrors() {
    boolean noiseKnown =
        data.countMeasurements() > data.degreesOfFreedom
            || data.sets.stream().allMatch(set -> set.noise().isPresent());
    double noise =
        inverseState.dataWeight
            * Arrays.stream(weights.estimateNoiseLevels(inverseState))
                .min()
                .orElse(inverseState.rmsResidual);
    return Arrays.stream(solver.unitStandardErrors)
        .map(unitError ->
            noiseKnown && Double.isFinite(unitError) ? noise * unitError : Double.POSITIVE_INFINITY)
        .toArray();
  }

  /** Returns the solution without the held-out measurements, if the data replace conditions. */
  Optional<PiecewiseExpansion> solveWithoutHeldOutData() {
    if (!data.determinesFunctions) {
      return Optional.empty();
    }
    try (GaussNewtonSolver reducedDataSolver =
        solve(solver.getFields(), inverseState, weights.createRowWeights(inverseState, true), 1)) {
      return Optional.of(reducedDataSolver.solution);
    }
  }

  /**
   * Returns a solve at unit data weight for error estimation, or null if the current one is
   * suitable. Where data determine part of the solution, a low weight would overstate the error.
   */
  @Nullable GaussNewtonSolver solveForErrorEstimation() {
    return inverseState.dataWeight < 1 && !data.determinesFunctions && !isSensitiveToData()
        ? solve(
            solver.getFields(),
            inverseState,
            weights.createRowWeights(inverseState.withDataWeight(1), false),
            0)
        : null;
  }

  @Override
  public void close() {
    solver.close();
  }
}
