package org.ulmus.model;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.ulmus.input.InputException;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.ErrorStatistics;

/** A measure of how well predictions match reference values, over all outputs together. */
public enum Metric {
  /** The L2 norm of the errors divided by that of the reference. */
  RELATIVE_L2,
  /** The root mean square error. */
  RMSE,
  /** The mean absolute error. */
  MAE,
  /** The fraction of the variance about each output's mean that is explained; 1 is best. */
  R2,
  /** The largest absolute error. */
  MAX_ERROR;

  /** Returns the name in reports, such as {@code relative_l2}. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Evaluates this metric on two arrays of the same shape, with a row for each point. */
  public double of(double[][] predicted, double[][] reference) {
    if (predicted.length != reference.length || reference.length == 0) {
      throw new InputException(
          "predicted has "
              + predicted.length
              + " rows and reference has "
              + reference.length
              + ": expected the same row count, at least 1.");
    }
    Arrays2D.requireColumnCount(reference, predicted[0].length, "reference");
    ErrorStatistics scores = new ErrorStatistics(reference[0].length);
    for (int i = 0; i < reference.length; i++) {
      for (int k = 0; k < reference[i].length; k++) {
        scores.add(k, predicted[i][k], reference[i][k]);
      }
    }
    return evaluate(scores);
  }

  /**
   * Returns this metric of accumulated errors.
   *
   * @hidden
   */
  public double evaluate(ErrorStatistics statistics) {
    return switch (this) {
      case RELATIVE_L2 -> statistics.getRelativeL2Error();
      case RMSE -> statistics.getRmse();
      case MAE -> statistics.getMae();
      case R2 -> statistics.getR2();
      case MAX_ERROR -> statistics.getMaxError();
    };
  }

  /**
   * Returns every metric of accumulated errors.
   *
   * @hidden
   */
  public static Map<Metric, Double> evaluateAll(ErrorStatistics statistics) {
    Map<Metric, Double> scores = new EnumMap<>(Metric.class);
    for (Metric metric : values()) {
      scores.put(metric, metric.evaluate(statistics));
    }
    return scores;
  }
}
