package org.ulmus.geometry.regions;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.ulmus.compute.Cancellation;
import org.ulmus.expr.Enclosure;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Interval;
import org.ulmus.expr.IntervalEvaluator;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;

/**
 * Locates the switches and narrow peaks of formulas on a surface by enclosure, however narrow or
 * often repeated they are.
 */
public final class CriticalPointFinder {
  /** The budget of one search, in enclosures. */
  public static final int MAX_BOX_COUNT = 1 << 18;

  /**
   * The position of a box's representative point. It is off center, because switches are often at
   * simple fractions.
   */
  private static final double POINT_FRACTION = 0.4671;

  private final TrimmedSurface surface;
  private final Box domain;
  private final List<Expr> parameters;
  private final Interval[] root;

  /** The coordinates and the normal, as formulas of the parameters. */
  private final List<Expr> pointFormulas;

  private final List<double[]> parameterPoints = new ArrayList<>();
  private final List<CriticalSet.PeakBox> peakBoxes = new ArrayList<>();
  private final List<CriticalSet.Switch> switches = new ArrayList<>();
  private boolean isComplete = true;

  private CriticalPointFinder(
      TrimmedSurface surface,
      Box domain,
      List<Expr> parameters,
      Interval[] root,
      List<Expr> pointFormulas) {
    this.surface = surface;
    this.domain = domain;
    this.parameters = parameters;
    this.root = root;
    this.pointFormulas = pointFormulas;
  }

  /**
   * Returns the critical points on {@code surfaces} of {@code formulas}, which are functions of the
   * coordinates and the normal.
   */
  public static List<double[]> findPoints(
      List<Expr> formulas, List<TrimmedSurface> surfaces, Box domain) {
    return findCriticalSet(formulas, surfaces, domain).getPoints();
  }

  /**
   * Returns the switches and peaks on {@code surfaces} of {@code formulas}, which are functions of
   * the coordinates and the normal.
   */
  public static CriticalSet findCriticalSet(
      List<Expr> formulas, List<TrimmedSurface> surfaces, Box domain) {
    List<CriticalSet> sets = new ArrayList<>();
    boolean isSmooth = CriticalArgument.findAll(formulas).isEmpty();
    for (TrimmedSurface surface : surfaces) {
      Box box = surface.getParameterBox();
      if (!isSmooth && box.dimensions() > 0) {
        Interval[] root = new Interval[box.dimensions()];
        Arrays.setAll(root, j -> new Interval(box.axis(j).low(), box.axis(j).high()));
        sets.add(
            new CriticalPointFinder(
                    surface,
                    domain,
                    box.coordinates(),
                    root,
                    surface.createPointFormulas(box.coordinates()))
                .search(formulas));
      }
    }
    return CriticalSet.merge(sets);
  }

  private CriticalSet search(List<Expr> formulas) {
    Set<Expr> switchingFunctions = new LinkedHashSet<>();
    for (Expr formula : new LinkedHashSet<>(formulas)) {
      Expr restricted = TrimmedSurface.restrictFormula(formula, domain, pointFormulas);
      List<CriticalArgument> peakArguments = new ArrayList<>();
      boolean hasJavaFunction = !restricted.find(Op.SAMPLED).isEmpty();
      for (CriticalArgument critical : CriticalArgument.findAll(List.of(restricted))) {
        if (hasJavaFunction && !critical.argument().find(Op.SAMPLED).isEmpty()) {
          continue;
        }
        if (critical.kind() == CriticalArgument.Kind.SWITCH) {
          addFactors(critical.argument(), switchingFunctions);
        } else {
          peakArguments.add(critical);
        }
      }
      if (!peakArguments.isEmpty()) {
        PeakSearch.searchTerms(restricted, peakArguments, parameters, root).forEach(this::addPeaks);
      }
    }
    searchSwitches(switchingFunctions);
    return new CriticalSet(evaluatePoints(formulas), peakBoxes, switches, isComplete);
  }

  /** A product changes sign where a factor does, and a factor may depend on fewer parameters. */
  private static void addFactors(Expr function, Set<Expr> factors) {
    if (function.op() == Op.MULTIPLY || function.op() == Op.NEGATE) {
      new LinkedHashSet<>(function.operands()).forEach(factor -> addFactors(factor, factors));
    } else {
      factors.add(function);
    }
  }

  private void searchSwitches(Set<Expr> functions) {
    List<List<Double>> positions = new ArrayList<>();
    parameters.forEach(_ -> positions.add(new ArrayList<>()));
    for (Expr function : functions) {
      List<Expr> variables = function.find(Op.COORDINATE);
      if (variables.size() > 1) {
        isComplete &= new SwitchSearch(function, parameters, root).addPoints(parameterPoints);
      } else if (variables.size() == 1) {
        Expr parameter = variables.getFirst();
        int j = parameters.indexOf(parameter);
        LineSearch line = LineSearch.of(function, parameter);
        LineSearch.Partition partition =
            LevelSet.isolateSignChanges(line, function, parameter, root[j]);
        isComplete &= partition.isComplete();
        List<Double> signChanges =
            partition.isComplete() ? line.findSignChanges(partition) : List.of();
        positions.get(j).addAll(signChanges);
        boolean isQuadric =
            !signChanges.isEmpty()
                && Region.canBeBoundedBy(function.lessThan(Expr.ZERO), surface.getParameterBox());
        signChanges.forEach(position ->
            switches.add(new CriticalSet.Switch(parameter.name(), position, isQuadric)));
      }
    }
    addWindowPoints(positions);
  }

  /** Adds a point in each box of the grid that the switches along the parameters form. */
  private void addWindowPoints(List<List<Double>> positions) {
    List<double[]> points = List.<double[]>of(new double[root.length]);
    for (int j = 0; j < root.length; j++) {
      Collections.sort(positions.get(j));
      List<Double> windowPoints = selectWindowPoints(root[j], positions.get(j));
      if ((double) points.size() * windowPoints.size() > MAX_BOX_COUNT) {
        isComplete = false;
        return;
      }
      List<double[]> extended = new ArrayList<>();
      for (double[] point : points) {
        for (double position : windowPoints) {
          point[j] = position;
          extended.add(point.clone());
        }
      }
      points = extended;
    }
    parameterPoints.addAll(points.size() > 1 ? points : List.of());
  }

  /**
   * Returns a point in each interval between the sorted {@code cuts} that is wider than rounding
   * error.
   */
  static List<Double> selectWindowPoints(Interval range, List<Double> cuts) {
    List<Double> points = new ArrayList<>();
    for (int i = 0; i <= cuts.size(); i++) {
      Interval window =
          new Interval(
              i == 0 ? range.low() : cuts.get(i - 1),
              i == cuts.size() ? range.high() : cuts.get(i));
      if (window.getWidth() > CriticalSet.COINCIDENCE_ULPS * Math.ulp(range.getMaxMagnitude())) {
        points.add(BoxSearch.interpolate(window, POINT_FRACTION));
      }
    }
    return points;
  }

  static double[] selectPoint(Interval[] box) {
    double[] values = new double[box.length];
    Arrays.setAll(values, j -> BoxSearch.interpolate(box[j], POINT_FRACTION));
    return values;
  }

  private void addPeaks(PeakSearch.Result result) {
    isComplete &= result.isComplete();
    result.tops().forEach(top -> parameterPoints.add(selectPoint(top)));
    List<IntervalEvaluator> coordinates =
        pointFormulas.subList(0, domain.dimensions()).stream()
            .map(formula -> IntervalEvaluator.of(formula, parameters))
            .toList();
    result.boxes().forEach(box -> peakBoxes.add(mapToDomain(box, coordinates)));
  }

  /**
   * Returns the bounds of a parameter box. A peak on a boundary affects the solution to a depth of
   * its width, so they are that thick.
   */
  private CriticalSet.PeakBox mapToDomain(Interval[] box, List<IntervalEvaluator> coordinates) {
    Interval[] ranges = new Interval[coordinates.size()];
    double[] lengths = new double[box.length];
    for (int axis = 0; axis < ranges.length; axis++) {
      Enclosure coordinate = coordinates.get(axis).evaluate(box);
      ranges[axis] = coordinate.range();
      for (int j = 0; j < box.length && !domain.isTime(axis); j++) {
        lengths[j] =
            Math.max(
                lengths[j], coordinate.gradient().get(j).getMaxMagnitude() * box[j].getWidth());
      }
    }
    double thickness =
        Arrays.stream(lengths)
            .filter(length -> length > 0 && Double.isFinite(length))
            .min()
            .orElse(0);
    for (int axis = 0; axis < ranges.length; axis++) {
      double padding = (thickness - ranges[axis].getWidth()) / 2;
      if (padding > 0 && !domain.isTime(axis)) {
        ranges[axis] = new Interval(ranges[axis].low() - padding, ranges[axis].high() + padding);
      }
    }
    return new CriticalSet.PeakBox(domain, ranges);
  }

  /** The fit never evaluates a formula at a singularity, so validation must not either. */
  private List<double[]> evaluatePoints(List<Expr> formulas) {
    List<Evaluator> functions =
        parameterPoints.isEmpty()
            ? List.of()
            : formulas.stream()
                .map(formula -> new Evaluator(formula, domain.coordinatesAndNormal()))
                .toList();
    List<double[]> points = new ArrayList<>();
    for (double[] values : parameterPoints) {
      Cancellation.check();
      double[] point = surface.evaluateIfInside(values);
      if (point != null
          && functions.stream().allMatch(function -> Double.isFinite(function.evaluate(point)))) {
        points.add(point);
      }
    }
    return points;
  }
}
