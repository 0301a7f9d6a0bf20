package org.ulmus.adaptivity;

import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import org.ulmus.context.ResourceLimits;
import org.ulmus.features.builtin.Sine;
import org.ulmus.features.builtin.SobolFeatures;
import org.ulmus.forms.ConditionCount;
import org.ulmus.forms.FormSystem;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.input.Options;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.mesh.CharacteristicScales;
import org.ulmus.mesh.Mesh;
import org.ulmus.spi.FeatureMap;

/**
 * A randomized estimate of the factor by which a discretization amplifies a residual into an error.
 * It detects non-uniqueness: near-null weight vectors that cancel to the zero function are normal,
 * but a nonzero null function is not.
 *
 * @param factor the dimensionless error for a residual of 1 in every row
 * @param expected the factor of a well-posed problem in this basis. Row scaling of high derivatives
 *     weakens the constraint on low frequencies, more so for a large bandwidth or a small patch
 * @param coversResonances whether the bandwidths include the equations' natural frequencies. A null
 *     function is detected only in a basis that can represent it, and the sources need not excite
 *     it
 */
record ConditionEstimate(double factor, double expected, boolean coversResonances) {
  /**
   * A factor above this multiple of {@code expected} indicates growth, resonance or singularity.
   */
  private static final double WELL_CONDITIONED_RATIO = 10;

  /** Above this factor, a function satisfies the homogeneous problem to rounding. */
  private static final double SINGULAR_FACTOR = 1e8;

  /** The bandwidth up to which high derivatives cause no amplification. Determined empirically. */
  private static final double NEUTRAL_BANDWIDTH = 8;

  private static final double PROBE_ACCURACY = 1e-14;

  /** The degree by which all null functions other than resonances are detected. */
  private static final double PROBE_DEGREE = 45;

  static ConditionEstimate of(GaussNewtonSolver solver, RandomGenerator random) {
    Discretization space = solver.space;
    double factor = 0;
    for (double[] errors :
        solver.estimateErrorResponse(
            DoubleStream.generate(() -> 1).limit(space.mesh.getPatchCount()).toArray(), random)) {
      for (int k = 0; k < errors.length; k++) {
        factor = Math.max(factor, errors[k] / space.scales[k]);
      }
    }
    FormSystem system = space.system;
    boolean covers = true;
    double maxBandwidth = 0;
    double minCellFraction = 1;
    for (int axis = 0; axis < system.domain.dimensions(); axis++) {
      double naturalFrequency =
          getBandwidthMargin(system.domain, axis)
              * CharacteristicScales.computeFrequency(system, axis, space.scales);
      for (int p = 0; p < space.mesh.getPatchCount(); p++) {
        covers &=
            space.bandwidths.get(p)[axis]
                >= naturalFrequency * space.mesh.getCell(p).getRelativeWidth(axis);
        maxBandwidth = Math.max(maxBandwidth, space.bandwidths.get(p)[axis]);
        minCellFraction = Math.min(minCellFraction, space.mesh.getCell(p).getRelativeWidth(axis));
      }
    }
    int order = system.getOrder();
    return new ConditionEstimate(
        factor,
        Math.pow(Math.max(1, maxBandwidth / NEUTRAL_BANDWIDTH), order)
            * Math.pow(minCellFraction, -Math.max(0.5, order - 1)),
        covers);
  }

  /**
   * Estimates the factor with dedicated sine bases, which grow until the estimate converges or the
   * cost exceeds {@link ResourceLimits#CHEAP_OPERATION_COUNT}. A fixed-size fit always needs this,
   * because its solver's regularization would hide a missing condition.
   *
   * @param linearizationState the solution about which a nonlinear problem is linearized
   */
  static ConditionEstimate probe(
      IterationFactory iterationFactory,
      FormSystem system,
      IterationFactory.InitialState linearizationState,
      RandomGenerator random) {
    try (var _ = Profiler.enter(Phase.ESTIMATION)) {
      int dimensions = system.domain.dimensions();
      IterationFactory.BasisFactory sines =
          new IterationFactory.BasisFactory(
              PROBE_ACCURACY,
              basisOrder -> basisOrder.computeBandwidths(PROBE_ACCURACY),
              (featureCount, bandwidth) ->
                  new SobolFeatures()
                      .draw(
                          new FeatureMap.Request(
                              dimensions,
                              featureCount,
                              bandwidth,
                              true,
                              new Sine(),
                              random,
                              Options.NONE)));
      double previousFactor = 0;
      for (BasisOrder basisOrder = BasisOrder.createInitial(dimensions);
          ;
          basisOrder =
              BasisOrder.createIsotropic(basisOrder.getFeatureCount() * 9 / 5, dimensions)) {
        IterationFactory.SymbolicSystem symbolicSystem =
            iterationFactory.createSymbolicSystem(
                system,
                Mesh.createCoarsest(system.computationalDomain, basisOrder),
                StandardSampler.CHEBYSHEV);
        ConditionEstimate estimate = symbolicSystem.estimateCondition(sines, linearizationState);
        // The factor keeps growing while a null function is only partly resolved.
        boolean converged =
            estimate.isWellConditioned()
                || estimate.factor < 2 * previousFactor
                || basisOrder.getTotalDegree() > PROBE_DEGREE;
        if (estimate.isSingular()
            || (converged && estimate.coversResonances)
            || symbolicSystem.eliminationTree.estimateOperationCount()
                > ResourceLimits.CHEAP_OPERATION_COUNT) {
          return estimate;
        }
        previousFactor = estimate.factor;
      }
    }
  }

  /** An exponential, in time or in 1-D, needs a larger bandwidth than a sinusoid of equal rate. */
  private static double getBandwidthMargin(Box domain, int axis) {
    return domain.dimensions() == 1 || domain.isTime(axis) ? 3 : 1;
  }

  /** Caps the factor at {@code expected}, for a problem in which data replace conditions. */
  ConditionEstimate capAtExpected() {
    return new ConditionEstimate(Math.min(factor, expected), expected, true);
  }

  /**
   * Returns the ratio of this factor to that of {@code other} if ill-conditioned, and at least 1.
   */
  double computeExcessOver(ConditionEstimate other) {
    return isIllConditioned() ? Math.max(1, factor / other.factor) : 1;
  }

  boolean isWellConditioned() {
    return factor <= WELL_CONDITIONED_RATIO * expected;
  }

  /** Returns whether the residual understates the error enough to warn the user. */
  boolean isIllConditioned() {
    return factor > WELL_CONDITIONED_RATIO * WELL_CONDITIONED_RATIO * expected;
  }

  /** An initial-value problem has a unique solution, however fast perturbations grow. */
  boolean indicatesNonUniqueness(FormSystem system) {
    return isSingular() && !new ConditionCount(system).isInitialValueProblem();
  }

  boolean isSingular() {
    return factor > SINGULAR_FACTOR && isIllConditioned();
  }
}
