package org.ulmus.adaptivity;

import java.util.Arrays;
import java.util.Map;
import java.util.OptionalInt;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.ulmus.assembly.FieldEvaluator;
import org.ulmus.assembly.ResidualEvaluation;
import org.ulmus.forms.Derivative;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.BoundingBox;
import org.ulmus.mesh.Mesh;
import org.ulmus.model.Report;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.PiecewiseExpansion;

/** The solution of one adaptive iteration, with its error estimate. */
final class IterationResult {
  /** The safety factor on both error estimates. The benchmark Manufactured measures its effect. */
  static final double SAFETY_FACTOR = 3;

  /**
   * Below this residual, iterations differ by independent rounding errors, not a geometric series.
   */
  static final double ROUNDING_RESIDUAL = 1e-12;

  /**
   * The minimum ratio of the remaining error to the last change, if the problem damps residuals. If
   * it amplifies them, iterations can share an error that neither residual nor change reveals.
   */
  private static final double MIN_EXTRAPOLATION_FACTOR = 0.25;

  /** The maximum ratio of the remaining error to the last change, for slow convergence. */
  private static final double MAX_EXTRAPOLATION_FACTOR = 10;

  /** The safety factor on the largest change caused by holding out measurements. */
  private static final double HOLDOUT_SAFETY_FACTOR = 1.5;

  final Discretization space;
  final PiecewiseExpansion solution;
  final boolean converged;
  final Report.Sizes sizes;
  final ResidualEvaluation validation;
  final ConditionEstimate conditionEstimate;
  final ParameterEstimates parameterEstimates;

  /** The residual of each patch, relative to the solution. */
  final double[] patchResiduals;

  /** The largest patch residual. */
  final double maxResidual;

  /** The relative error that the validation residual would cause if it were random. */
  final double residualErrorEstimate;

  /**
   * The fraction of the flux that the solution loses, which bounds {@link #residualErrorEstimate}
   * below.
   */
  final FluxBalance.Result fluxBalance;

  final WaveResolution waveResolution;

  /** Whether the bases can represent a resonant mode. If not, the error estimate is at least 1. */
  final boolean resolvesWaves;

  /** The relative change from the previous iteration; 1 if there was none. */
  final double relativeChange;

  /** The combined estimate of the relative error. */
  final double errorEstimate;

  private final double[] referenceNorms;

  /** Estimates the error of a solve, and compares it with {@code previous}, if that is not null. */
  IterationResult(
      InverseProblemSolver inverseSolver,
      Observations data,
      ResidualEvaluation validation,
      double basisAccuracy,
      @Nullable IterationResult previous,
      RandomGenerator random) {
    GaussNewtonSolver solver = inverseSolver.solver;
    parameterEstimates =
        new ParameterEstimates(
            inverseSolver, data, previous == null ? null : previous.parameterEstimates);
    this.validation = validation;
    space = solver.space;
    solution = solver.solution;
    converged = solver.converged;
    Mesh mesh = space.mesh;
    sizes =
        new Report.Sizes(
            mesh.getPatchCount(),
            mesh.getFeatureCount(),
            solver.collocation.countPoints(true),
            solver.collocation.countPoints(false),
            OptionalInt.empty());
    referenceNorms = validation.referenceScales;
    double[][] errors;
    try (GaussNewtonSolver reweighted = inverseSolver.solveForErrorEstimation()) {
      GaussNewtonSolver estimationSolver = reweighted == null ? solver : reweighted;
      ConditionEstimate condition = ConditionEstimate.of(estimationSolver, random);
      conditionEstimate = data.determinesFunctions ? condition.capAtExpected() : condition;
      errors = estimationSolver.estimateErrorResponse(validation.patchResiduals, random);
    }
    double maxError = 0;
    for (int p = 0; p < mesh.getPatchCount(); p++) {
      for (int k = 0; k < referenceNorms.length; k++) {
        maxError =
            Math.max(
                maxError,
                validation.errorWeights[p]
                    * Vectors.computeRelativeError(errors[p][k], computeLocalNorm(p, k)));
      }
    }
    patchResiduals = new double[mesh.getPatchCount()];
    Arrays.setAll(patchResiduals, this::computePatchResidual);
    maxResidual = Vectors.computeMaxNorm(patchResiduals);
    fluxBalance =
        data.determinesFunctions
            ? FluxBalance.Result.NONE
            : FluxBalance.compute(
                space.system, mesh, space.getDevice(), solver::sampleForms, referenceNorms);
    residualErrorEstimate =
        data.determinesFunctions
            ? Math.min(maxError, maxResidual)
            : Math.max(maxError, fluxBalance.relativeImbalance());
    waveResolution = WaveResolution.analyze(solver, validation, data);
    // A residual along one mode is amplified more than a random one, by the root of the row count.
    resolvesWaves =
        waveResolution.isResolved(
            basisAccuracy,
            conditionEstimate.factor() * Math.sqrt(sizes.points()),
            previous == null
                ? 1
                : conditionEstimate.factor() / previous.conditionEstimate.factor());
    relativeChange = previous == null ? 1 : computeRelativeChange(previous.solution);
    double dataError =
        Math.max(
            SAFETY_FACTOR * inverseSolver.estimateDataBias(),
            HOLDOUT_SAFETY_FACTOR
                * inverseSolver
                    .solveWithoutHeldOutData()
                    .map(this::computeRelativeChange)
                    .orElse(0.0));
    double minFactor =
        conditionEstimate.factor() < 1
            ? MIN_EXTRAPOLATION_FACTOR
            : conditionEstimate.isWellConditioned() && mesh.getPatchCount() > 1 ? 1 : SAFETY_FACTOR;
    errorEstimate =
        Math.max(
            Math.max(
                SAFETY_FACTOR * residualErrorEstimate,
                previous == null || !resolvesWaves
                    ? 1
                    : data.determinesFunctions && maxResidual < relativeChange / 100
                        ? relativeChange
                        : relativeChange
                            * Math.max(minFactor, computeExtrapolationFactor(previous))),
            Math.max(dataError, space.system.computeRoundingFloor()));
  }

  /** Within a peak, the error is relative to the peak's height. */
  private double computeLocalNorm(int patch, int k) {
    return Math.max(referenceNorms[k], computePatchMagnitude(patch, k));
  }

  private double computePatchMagnitude(int patch, int k) {
    return validation.computeLocalScale(k, Vectors.computeRms(validation.values[patch][k]));
  }

  /**
   * If errors are amplified, a residual is relative to the local solution, even where it is small.
   */
  private double computePatchResidual(int patch) {
    double minFraction =
        conditionEstimate.isIllConditioned()
            ? conditionEstimate.expected() / conditionEstimate.factor()
            : 1;
    double size = 0;
    for (int k = 0; k < referenceNorms.length; k++) {
      size =
          Math.max(
              size,
              Math.max(minFraction * referenceNorms[k], computePatchMagnitude(patch, k))
                  / space.scales[k]);
    }
    return validation.errorWeights[patch]
        * Vectors.computeRelativeError(validation.patchResiduals[patch], size);
  }

  /**
   * Takes the maximum over patches of the RMS and maximum norms, so that thin layers are included.
   */
  private double computeRelativeChange(PiecewiseExpansion other) {
    double[] peaks = referenceNorms.clone();
    for (double[][] patchValues : validation.values) {
      Arrays.setAll(
          peaks,
          k ->
              Math.max(
                  peaks[k],
                  validation.computeLocalScale(k, Vectors.computeMaxNorm(patchValues[k]))));
    }
    double[] changes = new double[space.mesh.getPatchCount()];
    space
        .getDevice()
        .forEach(
            changes.length,
            p -> {
              double[][] previousValues =
                  other.evaluate(
                      space.kernels,
                      Derivative.createZerothDerivatives(peaks.length),
                      validation.collocation.getInteriorBlock(p).points(),
                      _ -> space.mesh.getCell(p).subdomainIndex);
              for (int k = 0; k < peaks.length; k++) {
                double[] difference = Vectors.subtract(validation.values[p][k], previousValues[k]);
                double relative =
                    Math.max(
                        Vectors.computeRelativeError(
                            Vectors.computeRms(difference), computeLocalNorm(p, k)),
                        validation.errorWeights[p]
                            * Vectors.computeRelativeError(
                                Vectors.computeMaxNorm(difference), peaks[k]));
                changes[p] = Math.max(changes[p], validation.errorWeights[p] * relative);
              }
            });
    return Vectors.computeMaxNorm(changes);
  }

  /** If each iteration reduces the error by a ratio q, q/(1 - q) times the last change remains. */
  private double computeExtrapolationFactor(IterationResult previous) {
    double ratio =
        Math.max(
            Vectors.computeRelativeError(maxResidual, previous.maxResidual),
            Vectors.computeRelativeError(residualErrorEstimate, previous.residualErrorEstimate));
    double maxFactor = maxResidual < ROUNDING_RESIDUAL ? SAFETY_FACTOR : MAX_EXTRAPOLATION_FACTOR;
    return ratio < 1 ? Math.min(maxFactor, SAFETY_FACTOR * ratio / (1 - ratio)) : maxFactor;
  }

  FieldEvaluator getFields() {
    return FieldEvaluator.of(solution, space.system.unknowns);
  }

  /** Returns the point with the largest residual. */
  Map<String, Double> findWorstPoint() {
    return space.system.nameCoordinates(
        validation.maxResidualPoints[Vectors.findMaxIndex(patchResiduals)]);
  }

  /** Returns a patch's relative residual, without the error weight that discounts corners. */
  double getUnweightedResidual(int p) {
    return patchResiduals[p] / validation.errorWeights[p];
  }

  /** Returns the logarithm of the residual reduction from a patch's last refinement. */
  double computeLogReduction(int p) {
    return Math.log(
        space.mesh.patches.get(p).history().previousIndicator() / getUnweightedResidual(p));
  }

  /** Returns the location of a patch's largest residual, snapped to a face if it is near one. */
  BoundingBox locateMaxResidual(int p) {
    int dimensions = space.system.domain.dimensions();
    Box box = space.mesh.getCell(p).box;
    double[] point = Arrays.copyOf(validation.maxResidualPoints[p], dimensions);
    for (int axis = 0; axis < dimensions && !validation.isMaxResidualAtCriticalPoint(p); axis++) {
      Box.Axis range = box.axis(axis);
      point[axis] =
          point[axis] < range.at(Mesh.COINCIDENCE_TOLERANCE)
              ? range.low()
              : point[axis] > range.at(1 - Mesh.COINCIDENCE_TOLERANCE) ? range.high() : point[axis];
    }
    return BoundingBox.of(point, dimensions);
  }
}
