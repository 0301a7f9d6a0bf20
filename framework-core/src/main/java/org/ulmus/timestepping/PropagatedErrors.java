package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ulmus.numerics.Vectors;

/**
 * Absolute errors at the steps of a run. They become relative at its end, when the scales over the
 * whole time span are known.
 */
final class PropagatedErrors {
  @SuppressWarnings("ArrayRecordComponent") // Samples are never compared.
  private record Sample(double time, double stepSize, double[] errors, double[] localScales) {}

  /** The largest relative error, and its time. */
  record Maximum(double relativeError, double time) {}

  private final ErrorWeights errorWeights;
  private final List<Sample> samples = new ArrayList<>();

  PropagatedErrors(ErrorWeights errorWeights) {
    this.errorWeights = errorWeights;
  }

  /** Records each unknown's error in the step that {@link ErrorWeights} measured last. */
  void addSample(double time, double stepSize, double[] errors) {
    double[] localScales = new double[errors.length];
    Arrays.setAll(localScales, k -> errorWeights.computeLocalScale(k, errorWeights.peaks[k]));
    samples.add(new Sample(time, stepSize, errors.clone(), localScales));
  }

  Maximum findMaximum() {
    double[] globalScales = errorWeights.computeGlobalScales();
    Maximum maximum = new Maximum(0, 0);
    for (Sample sample : samples) {
      for (int k = 0; k < globalScales.length; k++) {
        double relativeError =
            Vectors.computeRelativeError(
                sample.errors[k], Math.max(globalScales[k], sample.localScales[k]));
        maximum =
            relativeError > maximum.relativeError
                ? new Maximum(relativeError, sample.time)
                : maximum;
      }
    }
    return maximum;
  }

  /** Returns the largest relative L2 error of any unknown over a time span of this duration. */
  double computeRelativeRms(double duration) {
    double[] globalScales = errorWeights.computeGlobalScales();
    double[] meanSquares = new double[globalScales.length];
    for (Sample sample : samples) {
      for (int k = 0; k < globalScales.length; k++) {
        meanSquares[k] +=
            Math.abs(sample.stepSize)
                / duration
                * Math.pow(Vectors.computeRelativeError(sample.errors[k], globalScales[k]), 2);
      }
    }
    return Math.sqrt(Vectors.computeMaxNorm(meanSquares));
  }
}
