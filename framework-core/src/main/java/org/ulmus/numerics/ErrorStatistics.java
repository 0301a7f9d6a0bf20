package org.ulmus.numerics;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Accumulates the running sums for all error metrics. Not thread-safe. */
public final class ErrorStatistics {
  private static final class Sums {
    long count;
    double mean;

    /** The sum of squared deviations from the mean, by Welford's algorithm. */
    double squaredDeviations;

    double squaredErrors;
    double squaredValues;
    double absoluteErrors;
    double maxError;
  }

  private final List<Sums> byOutput;

  /** Creates empty statistics for {@code outputCount} outputs. */
  public ErrorStatistics(int outputCount) {
    this(Stream.generate(Sums::new).limit(outputCount).toList());
  }

  private ErrorStatistics(List<Sums> byOutput) {
    this.byOutput = byOutput;
  }

  /** Adds one value of one output. */
  public void add(int outputIndex, double predicted, double reference) {
    Sums sums = byOutput.get(outputIndex);
    double error = Math.abs(predicted - reference);
    sums.squaredErrors += error * error;
    sums.squaredValues += reference * reference;
    sums.absoluteErrors += error;
    sums.maxError = Math.max(sums.maxError, error);
    double deviation = reference - sums.mean;
    sums.mean += deviation / (double) ++sums.count;
    sums.squaredDeviations += deviation * (reference - sums.mean);
  }

  /** Returns a view of the statistics of one output. */
  public ErrorStatistics selectOutput(int outputIndex) {
    return new ErrorStatistics(byOutput.subList(outputIndex, outputIndex + 1));
  }

  /** Returns how many values have been added. */
  public long getCount() {
    return byOutput.stream().mapToLong(sums -> sums.count).sum();
  }

  /** Returns the norm of the errors over the norm of the reference values. */
  public double getRelativeL2Error() {
    return Math.sqrt(
        Vectors.computeRelativeError(
            sumOverOutputs(sums -> sums.squaredErrors),
            sumOverOutputs(sums -> sums.squaredValues)));
  }

  /** Returns the root mean square error. */
  public double getRmse() {
    return Math.sqrt(sumOverOutputs(sums -> sums.squaredErrors) / (double) getCount());
  }

  /** Returns the mean absolute error. */
  public double getMae() {
    return sumOverOutputs(sums -> sums.absoluteErrors) / (double) getCount();
  }

  /** Returns the coefficient of determination; NaN for an inexact fit of constant values. */
  public double getR2() {
    double squaredErrors = sumOverOutputs(sums -> sums.squaredErrors);
    double squaredDeviations = sumOverOutputs(sums -> sums.squaredDeviations);
    return squaredErrors > 0 && squaredDeviations == 0
        ? Double.NaN
        : 1 - Vectors.computeRelativeError(squaredErrors, squaredDeviations);
  }

  /** Returns the maximum absolute error. */
  public double getMaxError() {
    return byOutput.stream().mapToDouble(sums -> sums.maxError).max().orElse(0);
  }

  private double sumOverOutputs(ToDoubleFunction<Sums> component) {
    return byOutput.stream().mapToDouble(component).sum();
  }
}
