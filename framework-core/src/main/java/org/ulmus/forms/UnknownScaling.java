package org.ulmus.forms;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Chooses the scale of each unknown, so that none dominates the system because of its units. */
public final class UnknownScaling {
  private static final int SWEEP_COUNT = 50;

  /**
   * An unknown below this fraction of the largest equilibrated magnitude is zero up to rounding.
   */
  private static final double ZERO_THRESHOLD = 1e-9;

  /** The rounding error relative to the largest equilibrated absolute level. */
  private static final double RELATIVE_ROUNDING_ERROR = 1e-11;

  /** The minimum scale of an unknown, as a fraction of its forced magnitude. */
  private static final double MIN_RELATIVE_SCALE = 1e-2;

  private UnknownScaling() {}

  /** Returns scales that equilibrate the terms of each equation and condition. */
  static double[] computeInitialScales(FormSystem system) {
    double[] logScales = new double[system.unknowns.size()];
    double[][] logMagnitudes =
        system.constraints.stream()
            .map(form ->
                system.unknowns.stream()
                    .mapToDouble(unknown -> Math.log(form.getTermMagnitude(unknown)))
                    .toArray())
            .toArray(double[][]::new);
    for (int sweep = 0; sweep < SWEEP_COUNT && logScales.length > 1; sweep++) {
      double[] logRows =
          Arrays.stream(logMagnitudes)
              .mapToDouble(row -> -computeFiniteMean(logScales.length, k -> row[k] + logScales[k]))
              .toArray();
      Arrays.setAll(
          logScales,
          k -> -computeFiniteMean(logRows.length, i -> logMagnitudes[i][k] + logRows[i]));
    }
    double mean = computeFiniteMean(logScales.length, k -> logScales[k]);
    return Arrays.stream(logScales).map(log -> Math.exp(log - mean)).toArray();
  }

  private static double computeFiniteMean(int count, IntToDoubleFunction term) {
    return IntStream.range(0, count).mapToDouble(term).filter(Double::isFinite).average().orElse(0);
  }

  /**
   * Returns scales adapted to a solution's {@code magnitudes}, or {@code scales} if any would be
   * zero or non-finite.
   */
  public static double[] updateScales(FormSystem system, double[] magnitudes, double[] scales) {
    double[] references = computeReferenceMagnitudes(system, magnitudes, magnitudes);
    double[] updatedScales = new double[magnitudes.length];
    Arrays.setAll(
        updatedScales,
        k ->
            Math.max(
                references[k],
                magnitudes.length == 1
                    ? 0
                    : MIN_RELATIVE_SCALE * estimateForcedMagnitude(system, k, references)));
    return Arrays.stream(updatedScales).allMatch(scale -> scale > 0 && Double.isFinite(scale))
        ? updatedScales
        : scales;
  }

  /**
   * Returns the denominator of each unknown's relative error: its magnitude or, if that is zero up
   * to rounding, the largest equilibrated magnitude.
   */
  public static double[] computeReferenceMagnitudes(
      FormSystem system, double[] magnitudes, double[] absoluteLevels) {
    double[] references = magnitudes.clone();
    if (magnitudes.length > 1) {
      double[] equilibratedScales = system.getEquilibratedScales();
      double largest =
          IntStream.range(0, magnitudes.length)
              .mapToDouble(k -> magnitudes[k] / equilibratedScales[k])
              .max()
              .orElseThrow();
      // Rounding is relative to the absolute level, even if only derivatives of an unknown appear.
      double noise =
          Math.max(
              ZERO_THRESHOLD * largest,
              RELATIVE_ROUNDING_ERROR
                  * IntStream.range(0, magnitudes.length)
                      .mapToDouble(k -> absoluteLevels[k] / equilibratedScales[k])
                      .max()
                      .orElseThrow());
      Arrays.setAll(
          references,
          k ->
              magnitudes[k] < noise * equilibratedScales[k]
                  ? largest * equilibratedScales[k]
                  : magnitudes[k]);
      // A small unknown is not treated as zero if its forced magnitude is similarly small.
      double[] previous = magnitudes;
      for (int sweep = 0;
          sweep < magnitudes.length && !Arrays.equals(previous, references);
          sweep++) {
        previous = references.clone();
        for (int k = 0; k < magnitudes.length; k++) {
          double forcedMagnitude =
              references[k] == magnitudes[k] ? 0 : estimateForcedMagnitude(system, k, references);
          references[k] =
              forcedMagnitude > 0 && magnitudes[k] > noise / largest * forcedMagnitude
                  ? magnitudes[k]
                  : references[k];
        }
      }
    }
    return references;
  }

  /**
   * Returns the minimum magnitude at which unknown {@code k} balances the other terms of a
   * constraint, or 0 if no constraint has other terms.
   */
  private static double estimateForcedMagnitude(FormSystem system, int k, double[] magnitudes) {
    double minMagnitude = Double.POSITIVE_INFINITY;
    for (LinearizedConstraint constraint : system.constraints) {
      if (constraint.getTermMagnitude(system.unknowns.get(k)) == 0) {
        continue;
      }
      double otherTerms = constraint.getRmsSource();
      for (int j = 0; j < magnitudes.length; j++) {
        otherTerms +=
            j == k ? 0 : constraint.getTermMagnitude(system.unknowns.get(j)) * magnitudes[j];
      }
      minMagnitude =
          otherTerms > 0
              ? Math.min(
                  minMagnitude, otherTerms / constraint.getTermMagnitude(system.unknowns.get(k)))
              : minMagnitude;
    }
    return Double.isFinite(minMagnitude) ? minMagnitude : 0;
  }
}
