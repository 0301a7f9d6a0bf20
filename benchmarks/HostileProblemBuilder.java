package benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a problem file in random units. The file defines the dimensionless coordinates X = x/L, Y
 * = y/L and s = t/T, and its solution is C + A w for a dimensionless reference w. Points are
 * dimensionless until {@link #build}.
 */
final class HostileProblemBuilder {
  private static final int POINT_COUNT = 2000;

  private final SplittableRandom random;
  private final List<String> domain = new ArrayList<>();
  private final List<String> definitions = new ArrayList<>();
  private final List<Double> units = new ArrayList<>();
  private final List<double[]> points = new ArrayList<>();
  private double offsetRatio;
  private double minTolerance = 1e-8;

  HostileProblemBuilder(SplittableRandom random) {
    this.random = random;
  }

  double sampleLogUniform(double min, double max) {
    return min * Math.pow(max / min, random.nextDouble());
  }

  /** Adds a constant to {@code let}, and returns {@code value}. */
  double defineConstant(String name, double value) {
    definitions.add(name + ": " + value);
    return value;
  }

  /** Sets the domain to a unit box and s to [0, duration]. A {@code duration} of 0 is steady. */
  void setDomain(int spatialDimensions, double duration) {
    double length = spatialDimensions > 0 ? defineConstant("L", sampleLogUniform(1e-3, 1e3)) : 0;
    for (int axis = 0; axis < spatialDimensions; axis++) {
      addAxis(axis == 0 ? "x" : "y", length, 1);
      definitions.add(axis == 0 ? "X: x/L" : "Y: y/L");
    }
    if (duration > 0) {
      addAxis("t", defineConstant("T", sampleLogUniform(1e-3, 1e5)), duration);
      definitions.add("s: t/T");
    }
    addPoints(() -> {
      double[] point = random.doubles(units.size()).toArray();
      if (duration > 0) {
        point[spatialDimensions] *= duration;
      }
      return point;
    });
  }

  private void addAxis(String name, double unit, double extent) {
    domain.add(name + ": [0, " + unit * extent + "]");
    units.add(unit);
  }

  /** Adds as many points from {@code sampler} as there are uniform points. */
  void addPoints(Supplier<double[]> sampler) {
    Stream.generate(sampler).limit(POINT_COUNT).forEach(points::add);
  }

  /** Replaces the points so far, for a region that does not fill the domain. */
  void setUniformPoints(Supplier<double[]> sampler) {
    points.clear();
    addPoints(sampler);
  }

  double[] getCoordinates(int axis) {
    return points.stream().mapToDouble(point -> point[axis]).toArray();
  }

  /** Sets the offset C to {@code ratio} times the range of the solution. */
  void setOffsetRatio(double ratio) {
    offsetRatio = ratio;
  }

  /**
   * Keeps the tolerance above 100 times {@code error}, a bound on the reference's relative error.
   */
  void addReferenceError(double error) {
    minTolerance = Math.max(minTolerance, 100 * error);
  }

  /** Returns a problem in the unknown u. {@code body} has the equations and conditions. */
  HostileProblem build(String body, ToDoubleFunction<double[]> reference) {
    return build(body, List.of(reference));
  }

  /** Returns a problem in u, or in u and v if there are two {@code references}. */
  HostileProblem build(String body, List<ToDoubleFunction<double[]>> references) {
    double amplitude = defineConstant("A", sampleLogUniform(1e-4, 1e4));
    double[][] values =
        references.stream()
            .map(reference ->
                points.stream().mapToDouble(reference).map(w -> amplitude * w).toArray())
            .toArray(double[][]::new);
    DoubleSummaryStatistics statistics = Arrays.stream(values[0]).summaryStatistics();
    double offset = defineConstant("C", offsetRatio * (statistics.getMax() - statistics.getMin()));
    double tolerance =
        Math.pow(10, -random.nextInt(2, 1 + (int) (1e-9 - Math.log10(minTolerance))));
    String text =
        "domain: {%s}\nunknowns: [%s]\nlet:\n%s%stolerance: %s\n"
            .formatted(
                String.join(", ", domain),
                references.size() == 1 ? "u" : "u, v",
                definitions.stream().map(line -> "  " + line + "\n").collect(Collectors.joining()),
                body,
                tolerance);
    double[][] physicalPoints = new double[points.size()][units.size()];
    for (int i = 0; i < physicalPoints.length; i++) {
      double[] point = points.get(i);
      Arrays.setAll(physicalPoints[i], axis -> point[axis] * units.get(axis));
    }
    return new HostileProblem(text, tolerance, physicalPoints, POINT_COUNT, offset, values);
  }
}
