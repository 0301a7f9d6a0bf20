package org.ulmus.timestepping;

import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ulmus.model.TerminationReason;
import org.ulmus.numerics.Vectors;

/**
 * Carries random rounding errors through the linearized steps, wherever modes grow (Cao and
 * Petzold, SIAM J. Sci. Comput. 26, 2004). All runs can round a solution to the same unstable
 * equilibrium, so their difference does not show this error.
 */
final class RoundingErrorEstimator {
  private static final double UNIT_ROUNDOFF = Math.ulp(1.0) / 2;

  /**
   * A perturbation is dropped once it is within this factor of one step's rounding error and no
   * mode grows.
   */
  private static final double NEGLIGIBLE_AMPLIFICATION = 10;

  private static final int MAX_ITERATIONS = 6;

  /** Lower bound on the iteration's tolerance for a PDE, where a new factorization is expensive. */
  private static final double MIN_PDE_ITERATION_TOLERANCE = 1e-3;

  final PropagatedErrors errors;

  /** The largest ratio of the carried error to the rounding error of one step. */
  double maxAmplification = 1;

  /**
   * Present once the carried error exceeds every magnitude that an unknown has had, or is certain
   * to.
   */
  Optional<TerminationReason> failure = Optional.empty();

  private final IntegrationContext context;
  private final ErrorWeights errorWeights;
  private final boolean hasTimeDependentCoefficient;
  private final double[] maxMagnitudes;
  private final RandomGenerator random = new SplittableRandom(0);
  private double amplification = 1;
  private @Nullable Step perturbation;
  private @Nullable SpatialDiscretization previousDiscretization;

  RoundingErrorEstimator(IntegrationContext context, ErrorWeights errorWeights) {
    this.context = context;
    this.errorWeights = errorWeights;
    hasTimeDependentCoefficient = CoefficientResolution.hasTimeDependentCoefficient(context.system);
    errors = new PropagatedErrors(errorWeights);
    maxMagnitudes = new double[errorWeights.peaks.length];
  }

  /** Adds an accepted step, whose last Newton iteration solved {@code lastSystem}. */
  void addStep(
      Step step,
      StageSystem lastSystem,
      StageFactorization factorization,
      ModeSpectrum spectrum,
      TimeSegment segment,
      double[] spatialWeights) {
    Arrays.setAll(
        maxMagnitudes,
        k -> Math.max(maxMagnitudes[k], Math.max(errorWeights.peaks[k], lastSystem.scales[k])));
    // Rounding errors need twice this exponent to reach the tolerance.
    double minExponent = Math.log(context.system.problem.tolerance() / UNIT_ROUNDOFF) / 2;
    // Frozen coefficients do not show parametric resonance.
    boolean mayResonate =
        hasTimeDependentCoefficient
            && (context.system.computationalDomain.domain.dimensions() == 0
                || spectrum.hasUnresolvedOscillation());
    if (!mayResonate
        && amplification < NEGLIGIBLE_AMPLIFICATION
        && spectrum.growthRate() * context.initialValueProblem.getDuration() < minExponent) {
      restart();
      return;
    }
    StageSystem stageSystem =
        context.system.linear
            ? lastSystem
            : new StageSystem(
                lastSystem.discretization,
                lastSystem.linearization.collocation,
                step,
                lastSystem.scales);
    Step noise = createRoundingNoise(step);
    Step start = carryPerturbation(stageSystem).map(carried -> carried.minus(noise)).orElse(noise);
    perturbation = solveLinearizedStep(start, stageSystem, factorization, spatialWeights);
    previousDiscretization = stageSystem.discretization;
    double[] stepErrors =
        stageSystem.discretization.fittingTabulation.computeMaxRmsValues(
            perturbation, spatialWeights);
    double endTime = segment.getCurrentTime() + step.size;
    errors.addSample(endTime, step.size, stepErrors);
    amplification =
        Math.max(
            1,
            Vectors.computeRelativeError(
                computeNorm(perturbation, stageSystem, spatialWeights),
                computeNorm(noise, stageSystem, spatialWeights)));
    maxAmplification = Math.max(maxAmplification, amplification);

    if (IntStream.range(0, stepErrors.length).anyMatch(k -> stepErrors[k] > maxMagnitudes[k])) {
      failure = Optional.of(new TerminationReason.UnstableGrowth(endTime, maxAmplification));
    } else if (spectrum.isIllPosed() && context.hasConstantMatrix) {
      // The measured rate persists, and refining the mesh for the amplified errors only increases
      // it.
      double timeToFailure =
          Math.max(0, -Math.log(UNIT_ROUNDOFF * amplification)) / spectrum.growthRate();
      if (timeToFailure < Math.abs(context.initialValueProblem.breakpoints.getLast() - endTime)) {
        failure =
            Optional.of(
                new TerminationReason.UnstableGrowth(
                    endTime + Math.copySign(timeToFailure, step.size), 1 / UNIT_ROUNDOFF));
      }
    }
  }

  /** Returns the previous step's perturbation as the start of this step, on its mesh. */
  private Optional<Step> carryPerturbation(StageSystem stageSystem) {
    if (perturbation == null || previousDiscretization == null) {
      return Optional.empty();
    }
    Step start = perturbation.createNext(true, stageSystem.step.size, -1);
    return Optional.of(
        stageSystem.discretization.equals(previousDiscretization)
            ? start
            : SolutionTransfer.transferStep(
                context,
                start,
                previousDiscretization.patchBases,
                stageSystem.discretization.patchBases,
                SolutionTransfer.createSource(previousDiscretization, start)));
  }

  /** Drops the perturbation. The linearized equations do not hold across a discontinuity. */
  void restart() {
    perturbation = null;
    amplification = 1;
  }

  /**
   * Returns start values with the rounding error of {@code step}, with a random sign for each
   * weight. The error of the increment is a sum over the stages, and is the same in every run as
   * far as it comes from the tableau.
   */
  private Step createRoundingNoise(Step step) {
    Step noise = step.createNext(false, step.size, -1);
    double[][][] increments = step.createNext(true, step.size, -1).minus(noise).weights;
    for (int p = 0; p < increments.length; p++) {
      for (int f = 0; f < increments[p].length; f++) {
        double[] weights = noise.weights[p][f];
        double[] increment = increments[p][f];
        Arrays.setAll(
            weights,
            i ->
                (Math.abs(weights[i]) + step.scheme.stageCount * Math.abs(increment[i]))
                    * (random.nextBoolean() ? UNIT_ROUNDOFF : -UNIT_ROUNDOFF));
      }
    }
    return noise;
  }

  /**
   * Iterates with {@code factorization}, or factorizes {@code stageSystem} if that is too outdated
   * to converge. The local tolerance applies, because a fast transition amplifies a perturbation
   * only temporarily, and its iteration error permanently.
   */
  private Step solveLinearizedStep(
      Step start,
      StageSystem stageSystem,
      StageFactorization factorization,
      double[] spatialWeights) {
    double tolerance =
        Math.max(
            errorWeights.tolerance,
            context.system.computationalDomain.domain.dimensions() == 0
                ? 0
                : MIN_PDE_ITERATION_TOLERANCE);
    Step iterate = start;
    for (int i = 0; i < MAX_ITERATIONS; i++) {
      Step correction =
          factorization.computeCorrection(iterate, stageSystem.computeResidualChanges(iterate));
      iterate = iterate.minus(correction);
      if (context.hasConstantMatrix
          || factorization.stageSystem.equals(stageSystem)
          || computeNorm(correction, stageSystem, spatialWeights)
              <= tolerance * computeNorm(iterate, stageSystem, spatialWeights)) {
        return iterate;
      }
    }
    try (StageFactorization current = new StageFactorization(stageSystem)) {
      return solveLinearizedStep(start, stageSystem, current, spatialWeights);
    }
  }

  private static double computeNorm(Step step, StageSystem stageSystem, double[] spatialWeights) {
    double[] magnitudes =
        stageSystem.discretization.fittingTabulation.computeMaxRmsValues(step, spatialWeights);
    Arrays.setAll(magnitudes, k -> magnitudes[k] / stageSystem.scales[k]);
    return Vectors.computeMaxNorm(magnitudes);
  }
}
