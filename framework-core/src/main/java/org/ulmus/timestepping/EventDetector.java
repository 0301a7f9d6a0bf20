package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Interval;
import org.ulmus.expr.IntervalEvaluator;
import org.ulmus.expr.Op;
import org.ulmus.forms.FormGroup;
import org.ulmus.forms.FormSystem;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.CriticalArgument;
import org.ulmus.geometry.regions.LineSearch;

/**
 * Detects discontinuities and narrow peaks that depend on the unknowns, such as a melting range,
 * within a step. They may lie between the stages. Only a few spatial points are monitored: if the
 * solution varies in space, the regular validation points detect such an event somewhere.
 */
final class EventDetector {
  /**
   * The budget of a search within one step. Beyond it the search is a uniform scan, whose many
   * events reduce the step size.
   */
  private static final int MAX_BOX_COUNT = 255;

  /** A peak is narrow if resolving it takes intervals of at most this fraction of the step. */
  private static final double NARROW_FRACTION = 1.0 / 32;

  private static final int MAX_MONITORED_POINTS = 4;

  /** The change in an argument that resolves its transition. */
  private static final double RESOLVED_CHANGE = 0.5;

  /**
   * The events within a step.
   *
   * @param fractions the fractions of the step at which to check the residual, the narrowest event
   *     last
   * @param crossesDiscontinuity whether the step crosses a discontinuity
   */
  record DetectedEvents(List<Double> fractions, boolean crossesDiscontinuity) {}

  /** A critical argument, as a function of the coordinates, the normal and the fields. */
  private record EventFunction(
      CriticalArgument.Kind kind, Evaluator evaluator, IntervalEvaluator encloser) {}

  /**
   * Whether any step has crossed a discontinuity, and whether any has contained an event of any
   * kind.
   */
  boolean hasCrossedDiscontinuity;

  boolean hasDetectedEvent;

  private final FormSystem system;
  private final Map<FormGroup, List<EventFunction>> eventFunctions = new HashMap<>();

  EventDetector(FormSystem system) {
    this.system = system;
  }

  private List<EventFunction> findEventFunctions(FormGroup group) {
    List<Expr> leaves =
        Stream.concat(system.domain.coordinatesAndNormal().stream(), group.fields.stream())
            .toList();
    List<Expr> formulas =
        group.forms.stream().flatMap(form -> Stream.of(form.residual, form.source)).toList();
    Map<Expr, EventFunction> functions = new LinkedHashMap<>();
    for (CriticalArgument critical : CriticalArgument.findAll(formulas)) {
      if (!critical.argument().find(Op.UNKNOWN).isEmpty()) {
        functions.computeIfAbsent(
            critical.argument(),
            argument ->
                new EventFunction(
                    critical.kind(),
                    new Evaluator(argument, leaves),
                    IntervalEvaluator.of(argument, leaves)));
      }
    }
    return List.copyOf(functions.values());
  }

  DetectedEvents detectEvents(SpatialDiscretization discretization, Step step, double startTime) {
    CollocationSet collocation = discretization.fittingTabulation.collocation;
    List<Integer> monitoredBlocks =
        IntStream.range(0, system.linear ? 0 : collocation.blocks.size())
            .filter(s ->
                !eventFunctions
                    .computeIfAbsent(collocation.blocks.get(s).group(), this::findEventFunctions)
                    .isEmpty())
            .boxed()
            .toList();
    double[][][] series =
        monitoredBlocks.isEmpty()
            ? new double[0][][]
            : discretization.fittingTabulation.evaluateFields(step, step.scheme.chebyshevSeries);

    int timeAxis = system.domain.names().indexOf(Box.TIME);
    List<Double> fractions = new ArrayList<>();
    boolean crossesDiscontinuity = false;
    for (int i = 0;
        i < monitoredBlocks.size();
        i += 1 + monitoredBlocks.size() / (MAX_MONITORED_POINTS + 1)) {
      CollocationSet.CollocationBlock block = collocation.blocks.get(monitoredBlocks.get(i));
      double[][] fields = series[monitoredBlocks.get(i)];
      double[] point =
          CollocationSet.extendInTime(
                  block.points().getRange(0, 1), system.domain, new double[] {startTime})
              .getPoints()[0];
      SortedSet<Double> crossings = new TreeSet<>(List.of(0.0, 1.0));
      List<Double> peaks = new ArrayList<>();
      StepTrajectory trajectory = StepTrajectory.of(point, timeAxis, step.size, fields);
      for (EventFunction function : Objects.requireNonNull(eventFunctions.get(block.group()))) {
        locateEvents(function, trajectory, crossings, peaks);
      }
      List<Double> intervalBounds = List.copyOf(crossings);
      IntStream.range(1, intervalBounds.size() > 2 ? intervalBounds.size() : 0)
          .boxed()
          .sorted(
              Comparator.comparingDouble(e -> intervalBounds.get(e - 1) - intervalBounds.get(e)))
          .forEach(e -> fractions.add((intervalBounds.get(e - 1) + intervalBounds.get(e)) / 2));
      fractions.addAll(peaks);
      crossesDiscontinuity |= intervalBounds.size() > 2;
    }
    hasCrossedDiscontinuity |= crossesDiscontinuity;
    hasDetectedEvent |= !fractions.isEmpty();
    return new DetectedEvents(fractions, crossesDiscontinuity);
  }

  /**
   * Locates the sign changes of a switch's argument, and the narrow minima of any argument's
   * magnitude.
   */
  private static void locateEvents(
      EventFunction function,
      StepTrajectory trajectory,
      Set<Double> crossings,
      List<Double> peaks) {
    LineSearch search =
        new LineSearch(
            fractions ->
                function.encloser.evaluate(
                    new Interval[] {fractions}, trajectory.enclose(fractions)),
            fraction -> function.evaluator.evaluate(trajectory.evaluate(fraction)),
            MAX_BOX_COUNT);
    Interval step = new Interval(0, 1);
    if (function.kind == CriticalArgument.Kind.SWITCH) {
      LineSearch.Partition partition = search.isolateSignChanges(step);
      List<Double> signChanges = search.findSignChanges(partition);
      // Leaving an exact zero at the start of the step is not a crossing.
      signChanges.removeIf(fraction -> fraction < Math.ulp(1.0));
      crossings.addAll(signChanges);
      // The exact solution may cross where its approximation only comes close.
      peaks.addAll(
          signChanges.isEmpty() ? search.findMinima(partition, NARROW_FRACTION) : List.of());
    } else {
      peaks.addAll(
          search.findMinima(
              search.partition(step, (_, argument) -> isResolved(function.kind, argument.range())),
              NARROW_FRACTION));
    }
  }

  /** Only the intervals that may contain the top of a peak are refined. */
  private static boolean isResolved(CriticalArgument.Kind kind, Interval range) {
    return range.getWidth()
        <= (kind == CriticalArgument.Kind.RECIPROCAL
            ? range.getMinMagnitude()
            : Math.max(RESOLVED_CHANGE, range.getMinMagnitude()));
  }
}
