package org.ulmus.geometry.regions;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.ulmus.compute.Cancellation;
import org.ulmus.expr.Enclosure;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Interval;
import org.ulmus.expr.IntervalEvaluator;
import org.ulmus.numerics.Bisection;

/**
 * Finds every sign change, and every sharp minimum of the magnitude, of a function of one variable
 * by branch and bound.
 */
public final class LineSearch {
  private final Function<Interval, Enclosure> encloser;
  private final DoubleUnaryOperator function;
  private final int maxBoxCount;

  /**
   * Subintervals that cover a range, in increasing order.
   *
   * @param isComplete false if the budget ran out, so that the function is only sampled in some of
   *     them
   */
  public record Partition(List<Interval> intervals, boolean isComplete) {}

  /**
   * Creates a search.
   *
   * @param encloser encloses {@code function} over an interval
   * @param maxBoxCount the largest number of enclosures per partition
   */
  public LineSearch(
      Function<Interval, Enclosure> encloser, DoubleUnaryOperator function, int maxBoxCount) {
    this.encloser = encloser;
    this.function = function;
    this.maxBoxCount = maxBoxCount;
  }

  /** Returns a search of {@code formula}, whose only variable is {@code parameter}. */
  static LineSearch of(Expr formula, Expr parameter) {
    return new LineSearch(
        IntervalEvaluator.of(formula, List.of(parameter))::evaluate,
        new Evaluator(formula, List.of(parameter))::evaluate,
        CriticalPointFinder.MAX_BOX_COUNT);
  }

  /** Partitions {@code range} until the function changes sign at most once in each subinterval. */
  public Partition isolateSignChanges(Interval range) {
    return partition(range, (_, enclosure) -> isIsolated(enclosure));
  }

  double evaluate(double position) {
    return function.applyAsDouble(position);
  }

  static boolean isIsolated(Enclosure enclosure) {
    return !CriticalArgument.mayChangeSign(enclosure) || CriticalArgument.isMonotone(enclosure);
  }

  /**
   * Partitions {@code range} until {@code isAccepted} holds for each subinterval and its enclosure.
   */
  public Partition partition(Interval range, BiPredicate<Interval, Enclosure> isAccepted) {
    BoxSearch.Result result =
        BoxSearch.run(
            new Interval[] {range},
            maxBoxCount,
            box -> isAccepted.test(box[0], encloser.apply(box[0])) ? BoxSearch.ACCEPT : 0);
    List<Interval> intervals = new ArrayList<>();
    for (List<Interval[]> boxes :
        List.of(result.accepted(), result.indivisible(), result.pending())) {
      boxes.forEach(box -> intervals.add(box[0]));
    }
    intervals.sort(Comparator.comparingDouble(Interval::low));
    return new Partition(intervals, result.pending().isEmpty());
  }

  /**
   * Returns the point just past the sign change in each subinterval that has one. Zero counts as
   * positive.
   */
  public List<Double> findSignChanges(Partition partition) {
    List<Double> signChanges = new ArrayList<>();
    boolean wasNegative = function.applyAsDouble(partition.intervals.getFirst().low()) < 0;
    for (Interval interval : partition.intervals) {
      if (function.applyAsDouble(interval.high()) < 0 != wasNegative) {
        Cancellation.check();
        signChanges.add(Bisection.findSignChange(function, interval.low(), interval.high()));
        wasNegative = !wasNegative;
      }
    }
    return signChanges;
  }

  /**
   * Returns the midpoints of the subintervals up to {@code maxWidth} wide at which the magnitude is
   * a local minimum.
   */
  public List<Double> findMinima(Partition partition, double maxWidth) {
    List<Interval> intervals = partition.intervals;
    double[] magnitudes = new double[intervals.size()];
    Arrays.setAll(
        magnitudes,
        i -> Math.abs(function.applyAsDouble(BoxSearch.interpolate(intervals.get(i), 0.5))));
    List<Double> minima = new ArrayList<>();
    for (int i = 0; i < magnitudes.length; i++) {
      if (intervals.get(i).getWidth() <= maxWidth
          && (i == 0 || magnitudes[i] < magnitudes[i - 1])
          && (i == magnitudes.length - 1 || magnitudes[i] <= magnitudes[i + 1])) {
        minima.add(BoxSearch.interpolate(intervals.get(i), 0.5));
      }
    }
    return minima;
  }
}
