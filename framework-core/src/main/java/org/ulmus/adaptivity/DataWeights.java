package org.ulmus.adaptivity;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.RowWeights;
import org.ulmus.numerics.Vectors;
import org.ulmus.problem.Measurements;

/** The row weight of each measurement set, from its given or estimated noise. */
final class DataWeights {
  /** The regularization of the initial fit, if every unknown is measured. */
  private static final double INITIAL_REGULARIZATION = 1e-3;

  /** The equation weights of the initial fit: if every unknown is measured, and otherwise. */
  private static final double FULLY_MEASURED_EQUATION_WEIGHT = 1e-4;

  private static final double PARTLY_MEASURED_EQUATION_WEIGHT = 0.1;

  /** Sets whose misfits are within this multiple of the equation residual count as noise-free. */
  private static final double NOISE_FREE_RATIO = 30;

  /**
   * The minimum estimated noise of a small set, as a fraction of the largest. Otherwise that set
   * could be interpolated at the cost of all others.
   */
  private static final double MIN_NOISE_FRACTION = 1e-2;

  /** The prior bound on functions that noisy data determine, as a multiple of their scale. */
  private static final double PRIOR_RANGE = 5;

  private final Discretization space;
  private final Observations data;

  DataWeights(Discretization space, Observations data) {
    this.space = space;
    this.data = data;
  }

  /**
   * Returns each set's noise relative to its unknown's scale: as given, or else from its misfit.
   */
  double[] estimateNoiseLevels(InverseState inverseState) {
    double[] estimated = new double[data.sets.size()];
    double biasCorrection =
        Math.sqrt(
            (double) data.countMeasurements()
                / Math.max(1, data.countMeasurements() - data.degreesOfFreedom));
    Arrays.setAll(
        estimated,
        set ->
            data.sets.get(set).noise().isPresent() || inverseState.dataMisfits.length == 0
                ? 0
                : biasCorrection
                    * inverseState.dataMisfits[set]
                    / space.scales[data.getUnknownIndex(set)]);
    double smallSetFloor = MIN_NOISE_FRACTION * Vectors.computeMaxNorm(estimated);
    double noiseFloor =
        Math.min(MIN_NOISE_FRACTION, NOISE_FREE_RATIO * inverseState.rmsResidual)
            * (inverseState.dataWeight < 1 ? 1 / NOISE_FREE_RATIO : 1);
    Arrays.setAll(
        estimated,
        set ->
            data.sets.get(set).noise().isPresent()
                ? data.sets.get(set).noise().getAsDouble() / space.scales[data.getUnknownIndex(set)]
                : Math.max(
                    Math.max(
                        Math.ulp(1.0),
                        data.determinesFunctions
                                || data.sets.get(set).samples().count()
                                    <= 2 * data.degreesOfFreedom + 2
                            ? smallSetFloor
                            : 0),
                    Math.max(noiseFloor, estimated[set])));
    return estimated;
  }

  /** Returns the largest relative data misfit, weighted relative to the most precise set. */
  double computeWeightedMisfit(InverseState inverseState) {
    double[] noiseLevels = estimateNoiseLevels(inverseState);
    double minNoise = Arrays.stream(noiseLevels).min().orElse(0);
    return IntStream.range(0, noiseLevels.length)
        .mapToDouble(set ->
            inverseState.dataMisfits[set]
                / space.scales[data.getUnknownIndex(set)]
                * Math.pow(minNoise / noiseLevels[set], 2))
        .max()
        .orElse(0);
  }

  /** Returns whether the data misfit is dominated by noise rather than by discretization error. */
  boolean isNoiseDominated(InverseState inverseState) {
    return computeWeightedMisfit(inverseState) > NOISE_FREE_RATIO * inverseState.rmsResidual
        || data.sets.stream().anyMatch(set -> set.noise().isPresent());
  }

  /**
   * Returns weights that mainly fit the data and conditions, because the initial parameters may be
   * inaccurate. The equations get more weight if an unknown is not measured.
   */
  RowWeights createInitialWeights() {
    boolean allMeasured =
        data.sets.stream().map(Measurements::unknown).toList().containsAll(space.system.unknowns);
    return new RowWeights() {
      @Override
      public double getBlockWeight(CollocationSet.CollocationBlock block) {
        return !block.isInterior()
            ? 1
            : allMeasured ? FULLY_MEASURED_EQUATION_WEIGHT : PARTLY_MEASURED_EQUATION_WEIGHT;
      }

      @Override
      public double getDamping() {
        return allMeasured ? INITIAL_REGULARIZATION : 0;
      }
    };
  }

  RowWeights createRowWeights(InverseState inverseState, boolean excludeHeldOut) {
    double[] noiseLevels = estimateNoiseLevels(inverseState);
    double minNoise = Arrays.stream(noiseLevels).min().orElse(0);
    boolean noisy =
        inverseState.dataWeight < 1 || data.sets.stream().anyMatch(set -> set.noise().isPresent());
    return new RowWeights() {
      @Override
      public double getBlockWeight(CollocationSet.CollocationBlock block) {
        int set = data.getSetIndex(block);
        return set < 0
            ? space.mesh.getRowWeight(block.patch())
            : excludeHeldOut && data.isHeldOut(block)
                ? 0
                : inverseState.dataWeight * minNoise / noiseLevels[set];
      }

      @Override
      public double getDamping() {
        return data.determinesFunctions && noisy
            ? inverseState.dataWeight * minNoise / PRIOR_RANGE
            : 0;
      }
    };
  }
}
