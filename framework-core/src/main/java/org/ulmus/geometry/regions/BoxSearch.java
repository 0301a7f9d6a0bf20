package org.ulmus.geometry.regions;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.ulmus.compute.Cancellation;
import org.ulmus.expr.Interval;

/** Breadth-first branch and bound: bisects boxes until a test on their enclosures accepts each. */
final class BoxSearch {
  /** The result of a {@link Test} for a box that needs no bisection. */
  static final int ACCEPT = -1;

  /** Examines a box. */
  interface Test {
    /** Returns the axis along which to bisect {@code box}, or {@link #ACCEPT}. */
    int selectAxis(Interval[] box);
  }

  /**
   * A partition of the root box.
   *
   * @param accepted the boxes that the test accepted
   * @param indivisible the boxes that it rejected, but whose width is at rounding level
   * @param pending the boxes that were not tested within the budget
   */
  record Result(
      List<Interval[]> accepted, List<Interval[]> indivisible, List<Interval[]> pending) {}

  private BoxSearch() {}

  static Result run(Interval[] root, int maxBoxCount, Test test) {
    List<Interval[]> accepted = new ArrayList<>();
    List<Interval[]> indivisible = new ArrayList<>();
    Deque<Interval[]> pending = new ArrayDeque<>();
    pending.add(root);
    for (int boxCount = 0; boxCount < maxBoxCount && !pending.isEmpty(); boxCount++) {
      Cancellation.check();
      Interval[] box = pending.removeFirst();
      int axis = test.selectAxis(box);
      if (axis == ACCEPT) {
        accepted.add(box);
      } else if (box[axis].getWidth() <= 4 * Math.ulp(root[axis].getMaxMagnitude())) {
        indivisible.add(box);
      } else {
        pending.addAll(bisect(box, axis));
      }
    }
    return new Result(accepted, indivisible, List.copyOf(pending));
  }

  static List<Interval[]> bisect(Interval[] box, int axis) {
    double middle = interpolate(box[axis], 0.5);
    Interval[] lower = box.clone();
    Interval[] upper = box.clone();
    lower[axis] = new Interval(box[axis].low(), middle);
    upper[axis] = new Interval(middle, box[axis].high());
    return List.of(lower, upper);
  }

  static double interpolate(Interval range, double fraction) {
    return range.low() + fraction * range.getWidth();
  }
}
