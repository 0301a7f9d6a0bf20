package org.ulmus.mesh;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.ulmus.compute.Cancellation;
import org.ulmus.expr.Interval;
import org.ulmus.forms.FormSystem;
import org.ulmus.forms.LinearizedConstraint;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.CriticalSet;

/**
 * Resolves sources, coefficients and data before the first solve: cuts cells at each switch along
 * an axis, and grades them toward each narrow peak.
 */
public final class SourceResolver {
  /** A cut closer to a face than this fraction of the domain coincides with it. */
  private static final double MIN_RELATIVE_WIDTH = 1e-12;

  /**
   * In time stepping a peak spreads, so it also refines the cells within this fraction of their
   * width. That bounds the size ratio of neighbors.
   */
  private static final double SPREADING_MARGIN = 0.25;

  /** A cell, with the peak boxes that may overlap it. */
  private record Task(Cell cell, List<CriticalSet.PeakBox> peakBoxes) {}

  private SourceResolver() {}

  /**
   * Returns a refinement of {@code cells}. It stops near {@code maxCellCount}, and validation at
   * the critical points then detects what is left unresolved.
   */
  public static List<Cell> refineCells(FormSystem system, List<Cell> cells, int maxCellCount) {
    Box domain = system.computationalDomain.domain;
    CriticalSet criticalSet =
        CriticalSet.merge(
            system.constraints.stream().map(LinearizedConstraint::getCriticalSet).toList());
    boolean isTimeStepping = domain.dimensions() < system.domain.dimensions();
    // Bisection grades geometrically, which a steady peak on a line does not need: it has no far
    // field.
    boolean bisects = isTimeStepping || domain.dimensions() > 1;
    double margin = isTimeStepping ? SPREADING_MARGIN : 0;
    List<List<Double>> cuts = new ArrayList<>();
    for (Box.Axis axis : domain.axes()) {
      List<Double> switches = criticalSet.findSwitches(axis, false);
      if (domain.dimensions() == 1) {
        switches = separateInterfaces(switches, criticalSet.findSwitches(axis, true));
      }
      cuts.add(bisects ? switches : criticalSet.addPeakCuts(axis, switches));
    }
    Deque<Task> pending = new ArrayDeque<>();
    cells.forEach(
        cell -> pending.add(new Task(cell, bisects ? criticalSet.getPeakBoxes() : List.of())));
    List<Cell> refined = new ArrayList<>();
    while (!pending.isEmpty()) {
      Cancellation.check();
      Task task = pending.removeFirst();
      List<CriticalSet.PeakBox> peakBoxes =
          task.peakBoxes.stream()
              .filter(peakBox -> overlaps(peakBox, task.cell.box, margin))
              .toList();
      List<Cell> parts =
          refined.size() + pending.size() < maxCellCount
              ? splitAtCut(task.cell, domain, cuts)
                  .orElseGet(() -> splitTowardPeaks(task.cell, peakBoxes))
              : List.of();
      if (parts.isEmpty()) {
        refined.add(task.cell);
      }
      parts.forEach(part -> pending.add(new Task(part, peakBoxes)));
    }
    return refined;
  }

  /**
   * Adds a cut between any two neighbors of {@code switches} that are not in {@code cuts}. A patch
   * is then one interval: the disjoint intervals of a subdomain have no function in common.
   */
  private static List<Double> separateInterfaces(List<Double> cuts, List<Double> switches) {
    TreeSet<Double> separated = new TreeSet<>(cuts);
    for (int i = 1; i < switches.size(); i++) {
      if (separated.subSet(switches.get(i - 1), true, switches.get(i), true).isEmpty()) {
        separated.add((switches.get(i - 1) + switches.get(i)) / 2);
      }
    }
    return List.copyOf(separated);
  }

  private static boolean overlaps(CriticalSet.PeakBox peakBox, Box box, double margin) {
    for (Box.Axis axis : box.axes()) {
      Interval range = peakBox.getRange(axis.name());
      if (range.high() < axis.low() - margin * axis.width()
          || range.low() > axis.high() + margin * axis.width()) {
        return false;
      }
    }
    return true;
  }

  /** Splits at the median of the cuts that cross the cell, if there are any. */
  private static Optional<List<Cell>> splitAtCut(Cell cell, Box domain, List<List<Double>> cuts) {
    for (int axis = 0; axis < cuts.size(); axis++) {
      Box.Axis range = cell.box.axis(axis);
      double margin =
          Math.max(MIN_RELATIVE_WIDTH * domain.axis(axis).width(), 1e3 * Math.ulp(range.at(0.5)));
      int from = findInsertionIndex(cuts.get(axis), range.low() + margin);
      int to = findInsertionIndex(cuts.get(axis), range.high() - margin);
      if (from < to && cell.canSplit(axis)) {
        return Optional.of(cell.split(axis, cuts.get(axis).get((from + to) / 2)));
      }
    }
    return Optional.empty();
  }

  private static int findInsertionIndex(List<Double> sorted, double value) {
    int index = Collections.binarySearch(sorted, value);
    return index < 0 ? -index - 1 : index;
  }

  /**
   * Bisects along the axis whose width exceeds a peak's limit by the largest factor. Returns no
   * cells if none does.
   */
  private static List<Cell> splitTowardPeaks(Cell cell, List<CriticalSet.PeakBox> peakBoxes) {
    int splitAxis = -1;
    double maxExcess = 1;
    for (int axis = 0; axis < cell.box.dimensions(); axis++) {
      Box.Axis range = cell.box.axis(axis);
      for (CriticalSet.PeakBox peakBox :
          cell.canSplit(axis) ? peakBoxes : List.<CriticalSet.PeakBox>of()) {
        double excess = range.width() / peakBox.getMaxCellWidth(range.name());
        if (excess > maxExcess) {
          maxExcess = excess;
          splitAxis = axis;
        }
      }
    }
    return splitAxis < 0 ? List.of() : cell.split(splitAxis, cell.findSplitPosition(splitAxis));
  }
}
