package org.ulmus.geometry.regions;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.ulmus.expr.Interval;
import org.ulmus.geometry.Box;

/** The switches and narrow peaks of known functions, which sampling could miss. Immutable. */
public final class CriticalSet {
  /**
   * A peak is narrow along an axis if a box that resolves it is below this fraction of the domain.
   * Sampling finds wider ones.
   */
  private static final double NARROW_FRACTION = 1.0 / 64;

  /**
   * The width of a cell or a time segment at a narrow peak, in widths of the boxes that resolve it.
   */
  private static final double BOXES_PER_CELL = 4;

  /** Switches within this many ulps of each other differ only by rounding. */
  static final int COINCIDENCE_ULPS = 64;

  /**
   * A plane, normal to an axis, on which a function changes branch.
   *
   * @param isQuadric whether its condition can bound a region, so that subdomains account for it
   */
  record Switch(String axis, double position, boolean isQuadric) {}

  /** A box in which a peak is significant and resolved. */
  public static final class PeakBox {
    private final Box domain;
    private final Interval[] ranges;

    PeakBox(Box domain, Interval[] ranges) {
      this.domain = domain;
      this.ranges = ranges;
    }

    /** Returns the extent along the coordinate {@code axis}. */
    public Interval getRange(String axis) {
      return ranges[domain.names().indexOf(axis)];
    }

    /**
     * Returns the largest width of a cell that overlaps this box; infinite if the peak is not
     * narrow along {@code axis}.
     */
    public double getMaxCellWidth(String axis) {
      int index = domain.names().indexOf(axis);
      double width = ranges[index].getWidth();
      return width > 0 && width < NARROW_FRACTION * domain.axis(index).width()
          ? BOXES_PER_CELL * width
          : Double.POSITIVE_INFINITY;
    }
  }

  private final List<double[]> points;
  private final List<PeakBox> peakBoxes;
  private final List<Switch> switches;
  private final boolean isComplete;

  CriticalSet(
      List<double[]> points, List<PeakBox> peakBoxes, List<Switch> switches, boolean isComplete) {
    this.points = points;
    this.peakBoxes = peakBoxes;
    this.switches = switches;
    this.isComplete = isComplete;
  }

  /** Returns the union of {@code sets}. */
  public static CriticalSet merge(List<CriticalSet> sets) {
    CriticalSet union =
        new CriticalSet(
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            sets.stream().allMatch(CriticalSet::isComplete));
    for (CriticalSet set : sets) {
      union.points.addAll(set.points);
      union.peakBoxes.addAll(set.peakBoxes);
      union.switches.addAll(set.switches);
    }
    return union;
  }

  /**
   * Returns a point, as coordinates followed by the normal, on each peak and in each window between
   * switches.
   */
  public List<double[]> getPoints() {
    return Collections.unmodifiableList(points);
  }

  /** Returns boxes that cover the peaks. */
  public List<PeakBox> getPeakBoxes() {
    return Collections.unmodifiableList(peakBoxes);
  }

  /** Returns false if a search exhausted its budget, so that switches or peaks may be missing. */
  public boolean isComplete() {
    return isComplete;
  }

  /**
   * Returns the positions of the switches along {@code axis}, in increasing order, with or without
   * those that subdomains account for.
   */
  public List<Double> findSwitches(Box.Axis axis, boolean includesQuadrics) {
    List<Double> positions = new ArrayList<>();
    for (Switch plane : switches) {
      if (plane.axis.equals(axis.name()) && (includesQuadrics || !plane.isQuadric)) {
        positions.add(plane.position);
      }
    }
    Collections.sort(positions);
    double tolerance = COINCIDENCE_ULPS * Math.ulp(Math.max(-axis.low(), axis.high()));
    List<Double> distinct = new ArrayList<>();
    for (double position : positions) {
      if (position > (distinct.isEmpty() ? axis.low() : distinct.getLast()) + tolerance
          && position < axis.high() - tolerance) {
        distinct.add(position);
      }
    }
    return distinct;
  }

  /**
   * Returns {@code switchPositions}, and further cuts of {@code axis} that leave no interval too
   * wide for a peak in it, in increasing order.
   */
  public List<Double> addPeakCuts(Box.Axis axis, List<Double> switchPositions) {
    String name = axis.name();
    List<PeakBox> boxes = new ArrayList<>(peakBoxes);
    boxes.removeIf(box -> Double.isInfinite(box.getMaxCellWidth(name)));
    if (boxes.isEmpty()) {
      return switchPositions;
    }
    boxes.sort(Comparator.comparingDouble(box -> box.getRange(name).low()));
    List<Double> cuts = new ArrayList<>();
    int firstIndex = 0;
    double start = axis.low();
    for (int i = 0; i <= switchPositions.size(); i++) {
      double end = i < switchPositions.size() ? switchPositions.get(i) : axis.high();
      while (start < end) {
        while (firstIndex < boxes.size() && boxes.get(firstIndex).getRange(name).high() <= start) {
          firstIndex++;
        }
        double cut = end;
        for (int j = firstIndex; j < boxes.size() && boxes.get(j).getRange(name).low() < cut; j++) {
          Interval range = boxes.get(j).getRange(name);
          double limit = Math.max(range.low(), start + boxes.get(j).getMaxCellWidth(name));
          // A cut within one box of the end would leave a sliver.
          if (range.high() > start && limit < end - range.getWidth()) {
            cut = Math.min(cut, limit);
          }
        }
        cuts.add(cut);
        start = cut;
      }
    }
    cuts.removeLast();
    return cuts;
  }
}
