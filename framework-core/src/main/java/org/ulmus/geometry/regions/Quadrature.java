package org.ulmus.geometry.regions;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.analysis.integration.gauss.GaussIntegrator;
import org.apache.commons.math3.analysis.integration.gauss.GaussIntegratorFactory;
import org.ulmus.compute.Cancellation;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;

/**
 * Nested adaptive quadrature over a trimmed surface, one parameter at a time. The innermost
 * parameter's range is split exactly at the zeros of each level set.
 */
public final class Quadrature {
  private static final double TOLERANCE = 1e-11;

  /** An error below this fraction of the integrand's own is not worth a bisection. */
  private static final double INTEGRAND_ERROR_FRACTION = 1e-4;

  /**
   * A relative error estimate below this that bisection does not reduce is attributed to rounding
   * errors of the integrand.
   */
  private static final double ROUNDING_THRESHOLD = 1e-8;

  private static final int MAX_STALLED_BISECTIONS = 2;

  /**
   * The relative rounding error of the weights and the sums, which no difference of rules shows.
   */
  private static final double SUMMATION_ERROR = 1e-14;

  /** Nodes per rule. This and the interval limits are indexed by the surface's dimension. */
  private static final int[] NODE_COUNTS = {1, 10, 7, 4, 2};

  private static final int[] MAX_INTERVALS = {1, 4000, 120, 12, 3};

  /** Points per batch of quasi-Monte Carlo integration, which is used in higher dimensions. */
  private static final int QMC_BATCH_SIZE = 1 << 15;

  private static final int QMC_BATCH_COUNT = 8;

  /**
   * The integrals of the integrand, of its magnitude and of its error bound, and the accumulated
   * error estimate of the rules.
   */
  private record Sum(double value, double magnitude, double integrandError, double error) {
    static final Sum ZERO = new Sum(0, 0, 0, 0);

    double computeTolerance() {
      return TOLERANCE * magnitude
          + (Double.isFinite(integrandError) ? INTEGRAND_ERROR_FRACTION * integrandError : 0);
    }

    Sum plus(Sum other, double factor) {
      return factor == 0
          ? this
          : new Sum(
              value + factor * other.value,
              magnitude + factor * other.magnitude,
              integrandError + factor * other.integrandError,
              error + factor * other.error);
    }
  }

  /**
   * An interval with the rule applied to each half. {@code errorEstimate} is the difference from
   * the rule applied to the entire interval.
   */
  private record Interval(double low, double high, Sum left, Sum right, double errorEstimate) {
    /** Returns the error that bisection can reduce, which excludes that of inner integrals. */
    double getReducibleError() {
      return errorEstimate - left.error - right.error;
    }
  }

  private final TrimmedSurface surface;
  private final List<LevelSet> levelSets;
  private final List<BoundingBox> featureBounds;
  private final List<BoundingBox> patchBounds;
  private final Integrand integrand;
  private final List<BoundingBox> islands;
  private final int dimensions;
  private final GaussIntegrator innerRule;
  private final GaussIntegrator outerRule;
  private final Sum total;

  /**
   * Computes the integral.
   *
   * @param levelSets where the surface may end or the integrand may be discontinuous
   * @param featureBounds bounding boxes of small features, which a coarse rule could miss
   * @param patchBounds bounding boxes whose faces are initial breakpoints, up to the interval limit
   * @param integrand the function to integrate
   */
  public Quadrature(
      TrimmedSurface surface,
      List<LevelSet> levelSets,
      List<BoundingBox> featureBounds,
      List<BoundingBox> patchBounds,
      Integrand integrand) {
    this.surface = surface;
    this.levelSets = levelSets;
    this.featureBounds = featureBounds;
    this.patchBounds = patchBounds;
    this.integrand = integrand;
    dimensions = surface.getParameterBox().dimensions();
    islands = dimensions < 2 ? List.of() : integrand.findIslands();
    outerRule =
        createClenshawCurtisRule(2 * NODE_COUNTS[Math.min(dimensions, NODE_COUNTS.length - 1)] - 2);
    innerRule =
        new GaussIntegratorFactory()
            .legendre(NODE_COUNTS[Math.min(dimensions, NODE_COUNTS.length - 1)], 0, 1);
    total =
        dimensions == 0
            ? evaluateIntegrand(new double[][] {{}}).get(0)
            : dimensions < NODE_COUNTS.length
                ? integrateParameter(0, surface.getParameterBox().centre())
                : integrateQuasiMonteCarlo();
  }

  /** Returns the integral. */
  public double getValue() {
    return total.value;
  }

  /** Returns an estimate of its absolute error. */
  public double getErrorEstimate() {
    return total.error + SUMMATION_ERROR * total.magnitude;
  }

  /** Returns the integral of the bound on the integrand's error. */
  public double getIntegrandError() {
    return total.integrandError;
  }

  /**
   * Returns the Clenshaw-Curtis rule on [0, 1] for an even {@code intervalCount}. Unlike a Gauss
   * rule, it has nodes within 1e-12 of the endpoints, so it detects a shape's edge near them.
   */
  private static GaussIntegrator createClenshawCurtisRule(int intervalCount) {
    int count = Math.max(2, intervalCount);
    double[] abscissas =
        IntStream.rangeClosed(0, count)
            .mapToDouble(i -> 0.5 - (0.5 - 1e-12) * Math.cos(Math.PI * i / count))
            .toArray();
    double[] weights =
        IntStream.rangeClosed(0, count)
            .mapToDouble(i ->
                (i % count == 0 ? 0.5 : 1)
                    / count
                    * (1
                        - IntStream.rangeClosed(1, count / 2)
                            .mapToDouble(j ->
                                (2 * j == count ? 1 : 2)
                                    * Math.cos(2 * Math.PI * i * j / count)
                                    / (4.0 * j * j - 1))
                            .sum()))
            .toArray();
    return new GaussIntegrator(abscissas, weights);
  }

  private Sum integrateQuasiMonteCarlo() {
    Box box = surface.getParameterBox();
    double weight =
        box.axes().stream().mapToDouble(Box.Axis::width).reduce(1, (a, b) -> a * b)
            / QMC_BATCH_SIZE;
    DoubleSummaryStatistics batchValues = new DoubleSummaryStatistics();
    Sum mean = Sum.ZERO;
    for (int batch = 0; batch < QMC_BATCH_COUNT; batch++) {
      Sum sum =
          evaluateIntegrand(
                  Stream.generate(
                          StandardSampler.SOBOL.sample(
                              box, QMC_BATCH_SIZE, new SplittableRandom(batch)))
                      .limit(QMC_BATCH_SIZE)
                      .toArray(double[][]::new))
              .stream()
              .reduce(Sum.ZERO, (partial, sample) -> partial.plus(sample, weight));
      batchValues.accept(sum.value);
      mean = mean.plus(sum, 1.0 / QMC_BATCH_COUNT);
    }
    // The points can miss an island that is smaller than their share of the volume.
    double[][] islandCorners =
        islands.stream()
            .map(island ->
                IntStream.range(0, dimensions)
                    .mapToDouble(
                        j -> Math.clamp(island.getLow(j), box.axis(j).low(), box.axis(j).high()))
                    .toArray())
            .toArray(double[][]::new);
    double islandError =
        weight * evaluateIntegrand(islandCorners).stream().mapToDouble(Sum::magnitude).sum();
    return mean.plus(
        new Sum(0, 0, 0, (batchValues.getMax() - batchValues.getMin()) / 2 + islandError), 1);
  }

  /**
   * Integrates over {@code parameter} and all later ones, with earlier ones from {@code
   * fixedValues}.
   */
  private Sum integrateParameter(int parameter, double[] fixedValues) {
    Cancellation.check();
    double[] breakpoints = findBreakpoints(parameter, fixedValues);
    List<Sum> coarseSums = applyRule(parameter, fixedValues, breakpoints);
    double[] refinedBreakpoints =
        IntStream.range(0, 2 * breakpoints.length - 1)
            .mapToDouble(i -> (breakpoints[i / 2] + breakpoints[(i + 1) / 2]) / 2)
            .toArray();
    PriorityQueue<Interval> intervals =
        new PriorityQueue<>(Comparator.comparingDouble(interval -> -interval.getReducibleError()));
    intervals.addAll(
        createIntervals(
            refinedBreakpoints, coarseSums, applyRule(parameter, fixedValues, refinedBreakpoints)));
    double tolerance = coarseSums.stream().mapToDouble(Sum::computeTolerance).sum();
    for (int stalledCount = 0;
        stalledCount < MAX_STALLED_BISECTIONS
            && intervals.size() < Math.max(MAX_INTERVALS[dimensions], 2 * coarseSums.size())
            && intervals.element().getReducibleError() > tolerance; ) {
      Interval worst = intervals.remove();
      double[] quarters =
          IntStream.rangeClosed(0, 4)
              .mapToDouble(i -> worst.low + (worst.high - worst.low) * i / 4)
              .toArray();
      List<Interval> halves =
          createIntervals(
              quarters,
              List.of(worst.left, worst.right),
              applyRule(parameter, fixedValues, quarters));
      intervals.addAll(halves);
      boolean isRounding =
          worst.errorEstimate < ROUNDING_THRESHOLD * (worst.left.magnitude + worst.right.magnitude)
              && halves.get(0).errorEstimate + halves.get(1).errorEstimate
                  > worst.errorEstimate / 8;
      stalledCount += isRounding ? 1 : 0;
    }
    Sum sum = Sum.ZERO;
    for (Interval interval : intervals) {
      sum =
          sum.plus(interval.left, 1)
              .plus(interval.right, 1)
              .plus(new Sum(0, 0, 0, interval.errorEstimate), 1);
    }
    return sum;
  }

  private static List<Interval> createIntervals(
      double[] breakpoints, List<Sum> coarseSums, List<Sum> halfSums) {
    List<Interval> intervals = new ArrayList<>();
    for (int i = 0; i < coarseSums.size(); i++) {
      Sum left = halfSums.get(2 * i);
      Sum right = halfSums.get(2 * i + 1);
      intervals.add(
          new Interval(
              breakpoints[2 * i],
              breakpoints[2 * i + 2],
              left,
              right,
              Math.abs(left.value + right.value - coarseSums.get(i).value)));
    }
    return intervals;
  }

  /** Returns the endpoints of the initial intervals. */
  private double[] findBreakpoints(int parameter, double[] fixedValues) {
    Box.Axis range = surface.getParameterBox().axis(parameter);
    SortedSet<Double> breakpoints = new TreeSet<>(List.of(range.low(), range.high()));
    int[] axes = surface.getFace().map(Face::getFreeAxes).orElse(new int[0]);
    breakpoints.addAll(findFaceCrossings(featureBounds, axes, parameter, fixedValues));
    breakpoints.addAll(
        findFaceCrossings(
            islands, IntStream.range(0, dimensions).toArray(), parameter, fixedValues));
    List<Double> patchBreakpoints = findFaceCrossings(patchBounds, axes, parameter, fixedValues);
    int stride = 1 + 2 * patchBreakpoints.size() / MAX_INTERVALS[dimensions];
    IntStream.range(0, patchBreakpoints.size() / stride)
        .forEach(i -> breakpoints.add(patchBreakpoints.get(i * stride)));
    if (parameter == dimensions - 1) {
      addSwitches(breakpoints, fixedValues);
    }
    return breakpoints.stream().mapToDouble(end -> end).toArray();
  }

  /**
   * Splits the innermost range at the level sets, and then at the integrand's switches on the
   * surface.
   */
  private void addSwitches(SortedSet<Double> breakpoints, double[] fixedValues) {
    DoubleFunction<double[]> line =
        value -> {
          double[] values = fixedValues.clone();
          values[dimensions - 1] = value;
          return values;
        };
    for (LevelSet levelSet : levelSets) {
      breakpoints.addAll(levelSet.findCrossings(surface, fixedValues, dimensions - 1));
    }
    DoubleFunction<double[]> path =
        value ->
            Objects.requireNonNullElseGet(
                surface.evaluateIfInside(line.apply(value)),
                () -> surface.evaluatePoint(line.apply(value)));
    List<Double> ends = List.copyOf(breakpoints);
    for (int i = 1; i < ends.size(); i++) {
      if (surface.evaluateIfInside(line.apply((ends.get(i - 1) + ends.get(i)) / 2)) != null) {
        breakpoints.addAll(integrand.findSwitches(path, ends.get(i - 1), ends.get(i)));
      }
    }
  }

  /**
   * Returns the values of {@code parameter} at which the line through {@code fixedValues} crosses a
   * face of one of {@code boxes}. {@code axes} has the axis of the boxes for each parameter, or is
   * empty for a curved surface.
   */
  private List<Double> findFaceCrossings(
      List<BoundingBox> boxes, int[] axes, int parameter, double[] fixedValues) {
    Box.Axis range = surface.getParameterBox().axis(parameter);
    return boxes.stream()
        .filter(bounds ->
            axes.length > 0
                && IntStream.range(0, parameter)
                    .allMatch(j ->
                        fixedValues[j] >= bounds.getLow(axes[j])
                            && fixedValues[j] <= bounds.getHigh(axes[j])))
        .flatMap(
            bounds -> Stream.of(bounds.getLow(axes[parameter]), bounds.getHigh(axes[parameter])))
        .filter(crossing -> crossing > range.low() && crossing < range.high())
        .distinct()
        .sorted()
        .toList();
  }

  /** Applies the rule to each interval between consecutive {@code breakpoints}. */
  private List<Sum> applyRule(int parameter, double[] fixedValues, double[] breakpoints) {
    GaussIntegrator rule = parameter == dimensions - 1 ? innerRule : outerRule;
    int nodeCount = rule.getNumberOfPoints();
    double[][] nodeValues = new double[(breakpoints.length - 1) * nodeCount][];
    for (int i = 0; i < nodeValues.length; i++) {
      nodeValues[i] = fixedValues.clone();
      nodeValues[i][parameter] =
          breakpoints[i / nodeCount]
              + rule.getPoint(i % nodeCount)
                  * (breakpoints[i / nodeCount + 1] - breakpoints[i / nodeCount]);
    }
    List<Sum> values =
        parameter == dimensions - 1
            ? evaluateIntegrand(nodeValues)
            : Arrays.stream(nodeValues)
                .map(node -> integrateParameter(parameter + 1, node))
                .toList();
    List<Sum> sums = new ArrayList<>(Collections.nCopies(breakpoints.length - 1, Sum.ZERO));
    for (int i = 0; i < nodeValues.length; i++) {
      sums.set(
          i / nodeCount,
          sums.get(i / nodeCount)
              .plus(
                  values.get(i),
                  rule.getWeight(i % nodeCount)
                      * (breakpoints[i / nodeCount + 1] - breakpoints[i / nodeCount])));
    }
    return sums;
  }

  /** Returns the integrand times the Jacobian at each node, or 0 outside the trimmed surface. */
  private List<Sum> evaluateIntegrand(double[][] nodeValues) {
    List<Integer> insideIndices = new ArrayList<>();
    List<double[]> points = new ArrayList<>();
    for (int i = 0; i < nodeValues.length; i++) {
      double[] point = surface.evaluateIfInside(nodeValues[i]);
      if (point != null) {
        insideIndices.add(i);
        points.add(point);
      }
    }
    Integrand.Samples inside = integrand.evaluate(points.toArray(double[][]::new));
    List<Sum> samples = new ArrayList<>(Collections.nCopies(nodeValues.length, Sum.ZERO));
    for (int i = 0; i < points.size(); i++) {
      double jacobian = surface.computeJacobian(nodeValues[insideIndices.get(i)]);
      double value = inside.values[i];
      samples.set(
          insideIndices.get(i),
          Sum.ZERO.plus(new Sum(value, Math.abs(value), inside.errors[i], 0), jacobian));
    }
    return samples;
  }
}
