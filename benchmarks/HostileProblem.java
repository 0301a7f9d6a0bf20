package benchmarks;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;
import org.ulmus.model.Model;

/** The text of a problem file, with reference values that were computed without Ulmus. */
public final class HostileProblem {
  /** The smallest absolute error that is demanded, relative to the root mean square. */
  private static final double ROUNDING_LIMIT = 1e-11;

  private final String text;
  private final double tolerance;
  private final double[][] points;
  private final int uniformCount;
  private final double offset;

  /** By unknown and point. They exclude {@code offset}, which would round them. */
  private final double[][] references;

  /** The first {@code uniformCount} points are uniform, and the others lie in narrow features. */
  HostileProblem(
      String text,
      double tolerance,
      double[][] points,
      int uniformCount,
      double offset,
      double[][] references) {
    this.text = text;
    this.tolerance = tolerance;
    this.points = points;
    this.uniformCount = uniformCount;
    this.offset = offset;
    this.references = references;
  }

  /** Returns the text of the problem file. */
  public String getText() {
    return text;
  }

  /** Returns the tolerance that the problem file states. */
  public double getTolerance() {
    return tolerance;
  }

  /**
   * Returns the L2 error of the worst field of {@code model}, relative to the smaller of the
   * field's root mean square and its range. It is the larger of the errors at the uniform points
   * and at all points, half of which lie in narrow features if there are any. It is infinite if a
   * prediction is NaN.
   */
  public double computeError(Model model) {
    double[][] predictions = model.predict(points);
    double error = 0;
    for (int field = 0; field < references.length; field++) {
      error = Math.max(error, computeFieldError(predictions, field, uniformCount));
      error = Math.max(error, computeFieldError(predictions, field, points.length));
    }
    return Double.isNaN(error) ? Double.POSITIVE_INFINITY : error;
  }

  private double computeFieldError(double[][] predictions, int field, int pointCount) {
    double[] expected = references[field];
    double rms =
        computeRms(Arrays.stream(expected, 0, pointCount).map(value -> value + offset).toArray());
    DoubleSummaryStatistics statistics = Arrays.stream(expected).summaryStatistics();
    double range = statistics.getMax() - statistics.getMin();
    double[] differences =
        IntStream.range(0, pointCount)
            .mapToDouble(i -> predictions[i][field] - offset - expected[i])
            .toArray();
    return computeRms(differences)
        / Math.min(rms, Math.max(range, ROUNDING_LIMIT * rms / tolerance));
  }

  private static double computeRms(double[] values) {
    return Math.sqrt(Arrays.stream(values).map(value -> value * value).sum() / values.length);
  }
}
