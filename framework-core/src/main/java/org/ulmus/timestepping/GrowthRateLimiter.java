package org.ulmus.timestepping;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ulmus.forms.Derivative;
import org.ulmus.forms.FormSystem;

/**
 * Limits the step size so that growing modes are resolved. A large implicit step damps a small
 * perturbation of an unstable solution in every integration run, so no error estimate would detect
 * it.
 */
final class GrowthRateLimiter {
  /** After this many e-foldings, even the smallest positive double has grown to order 1. */
  private static final double MAX_E_FOLDINGS = 750;

  /** Lower bound on the relative tolerance of the amplification factor; above rounding error. */
  private static final double MIN_TOLERANCE = 1e-12;

  /** A probe that finds no growth is repeated with its step size multiplied by this. */
  private static final double PROBE_RATIO = 6;

  /**
   * A probed rate is reused for this many steps, unless the local rate rises by {@code
   * REPROBE_RATE_RATIO}.
   */
  private static final int PROBE_INTERVAL_STEPS = 8;

  private static final double REPROBE_RATE_RATIO = 2;

  private final IntegrationContext context;
  private final ErrorWeights errorWeights;
  private final GrowthProbe probe;

  /** The largest allowed product of growth rate and step size. */
  private final double maxGrowthExponent;

  private final boolean hasTimeDependentCoefficient;
  private final boolean hasActiveBoundary;

  private @Nullable StageFactorization analyzedFactorization;
  private ModeSpectrum localSpectrum =
      new ModeSpectrum(0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, false);
  private double localRate;
  private double probedRate;
  private double localRateAtProbe;
  private int stepsSinceProbe;
  private double reflectionRate;
  private int stepsUntilReflectionProbe;

  /** The number of consecutive e-foldings that have been resolved. */
  private double resolvedEFoldings;

  GrowthRateLimiter(IntegrationContext context, ErrorWeights errorWeights) {
    this.context = context;
    this.errorWeights = errorWeights;
    probe = new GrowthProbe(context, errorWeights);
    hasActiveBoundary = hasActiveBoundary(context.system);
    hasTimeDependentCoefficient = CoefficientResolution.hasTimeDependentCoefficient(context.system);
    maxGrowthExponent =
        context.scheme.findMaxGrowthExponent(Math.max(MIN_TOLERANCE, errorWeights.tolerance));
  }

  /**
   * The result for one step.
   *
   * @param errorRatio scales with the step size like the local error, and exceeds 1 if the step is
   *     too large
   * @param spectrum has the growth rate that a probe confirmed, if there was one
   */
  record StabilityResult(double errorRatio, ModeSpectrum spectrum) {}

  /**
   * Analyzes the modes of {@code stageSystem}, which may be more recent than {@code factorization}.
   */
  StabilityResult analyzeStep(
      StageSystem stageSystem,
      StageFactorization factorization,
      RungeKuttaScheme.IntegrationMatrices checkMatrices,
      TimeSegment segment) {
    Step step = stageSystem.step;
    // At an equilibrium, Newton's method converges with any factorization, however outdated.
    if (!context.hasConstantMatrix || !factorization.equals(analyzedFactorization)) {
      analyzedFactorization = factorization;
      localSpectrum = computeSpectrum(stageSystem, segment);
      localRate = localSpectrum.growthRate();
    }
    double duration = context.initialValueProblem.getDuration();
    double coefficientErrorRatio = 0;
    if (hasTimeDependentCoefficient) {
      StageSystem atCheckTimes =
          new StageSystem(
              stageSystem.discretization,
              stageSystem.discretization.fittingTabulation.collocation.extendInTime(
                  segment.computeTimes(checkMatrices, step.size)),
              step,
              stageSystem.scales,
              checkMatrices);
      localRate = Math.max(localRate, computeSpectrum(atCheckTimes, segment).growthRate());
      // Overdamped modes decay however their coefficients vary, so stiff problems keep long steps.
      if (localSpectrum.hasUnresolvedOscillation() || localRate * duration > 1) {
        coefficientErrorRatio =
            CoefficientResolution.computeErrorRatio(
                stageSystem,
                atCheckTimes,
                checkMatrices,
                Math.max(MIN_TOLERANCE, errorWeights.tolerance));
      }
    }
    double stepSize = Math.abs(step.size);
    double rate = localRate;
    // Diffusion or a boundary condition may stabilize a mode that grows with frozen coefficients.
    if (context.system.computationalDomain.domain.dimensions() > 0
        && localRate * stepSize > maxGrowthExponent / 4) {
      rate = probeGrowthRate(stageSystem.discretization, step, segment);
    }
    double stepRatio = rate * stepSize / maxGrowthExponent;
    resolvedEFoldings =
        rate * duration < maxGrowthExponent
            ? 0
            : resolvedEFoldings + (stepRatio <= 1 ? rate * stepSize : 0);
    double growthErrorRatio =
        resolvedEFoldings > MAX_E_FOLDINGS ? 0 : Math.pow(stepRatio, context.scheme.errorOrder);
    return new StabilityResult(
        Math.max(growthErrorRatio, coefficientErrorRatio),
        new ModeSpectrum(
            rate,
            estimateOscillationRate(stageSystem, segment),
            localSpectrum.minUnresolvedFrequency(),
            localSpectrum.isIllPosed()));
  }

  /**
   * Returns whether a condition can amplify a wave that it reflects: it couples a time derivative
   * or a second unknown to the first.
   */
  private static boolean hasActiveBoundary(FormSystem system) {
    return system.computationalDomain.domain.dimensions() > 0
        && system.conditions.stream()
            .map(condition ->
                Derivative.of(List.copyOf(condition.form.coefficients.keySet()), system.unknowns))
            .anyMatch(fields ->
                fields.stream()
                        .map(field -> List.of(field.functionIndex(), field.getTimeOrder()))
                        .distinct()
                        .count()
                    > 1);
  }

  /** Frozen coefficients do not show a gain at a boundary, so a probe measures that. */
  private double estimateOscillationRate(StageSystem stageSystem, TimeSegment segment) {
    if (hasActiveBoundary
        && localSpectrum.hasUnresolvedOscillation()
        && --stepsUntilReflectionProbe < 0) {
      stepsUntilReflectionProbe =
          context.hasConstantMatrix ? Integer.MAX_VALUE : GrowthProbe.OSCILLATION_STEPS;
      reflectionRate =
          probe.measureOscillationRate(
              stageSystem.discretization,
              stageSystem.step,
              maxGrowthExponent / (2 * localSpectrum.minUnresolvedFrequency()),
              segment);
    }
    return reflectionRate > 0 && localSpectrum.hasUnresolvedOscillation()
        ? Math.max(reflectionRate, localSpectrum.oscillationGrowthRate())
        : localSpectrum.oscillationGrowthRate();
  }

  private ModeSpectrum computeSpectrum(StageSystem stageSystem, TimeSegment segment) {
    double remainingTime =
        Math.abs(context.initialValueProblem.breakpoints.getLast() - segment.getCurrentTime());
    return new FrozenCoefficientAnalysis(stageSystem, remainingTime, maxGrowthExponent)
        .computeSpectrum(
            context
                .system
                .problem
                .periodic()
                .containsAll(context.system.computationalDomain.domain.names()));
  }

  private double probeGrowthRate(
      SpatialDiscretization discretization, Step step, TimeSegment segment) {
    if (++stepsSinceProbe >= PROBE_INTERVAL_STEPS
        || localRate > REPROBE_RATE_RATIO * localRateAtProbe) {
      stepsSinceProbe = 0;
      localRateAtProbe = localRate;
      probedRate = 0;
      // This step size still amplifies every mode that grows at localRate or less.
      double stepSize = Math.min(Math.abs(step.size), 0.7 * context.scheme.stageCount / localRate);
      while (true) {
        probedRate = probe.measureMonotonicRate(discretization, step, stepSize, segment);
        if (probedRate * stepSize > 0.3 || stepSize >= Math.abs(step.size)) {
          break;
        }
        stepSize = Math.min(Math.abs(step.size), PROBE_RATIO * stepSize);
      }
    }
    return Math.max(0, Math.min(localRate, probedRate));
  }
}
