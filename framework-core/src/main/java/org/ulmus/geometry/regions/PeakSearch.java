package org.ulmus.geometry.regions;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.ulmus.compute.Cancellation;
import org.ulmus.expr.Enclosure;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Interval;
import org.ulmus.expr.IntervalEvaluator;
import org.ulmus.numerics.Vectors;

/**
 * Covers the peaks of one formula by branch and bound. A box is accepted if, for each critical
 * argument, either the argument varies so little that samples see its peak, or the peak changes the
 * formula only by rounding error.
 */
final class PeakSearch {
  /**
   * The largest variation in a box: of an exponent, or as the ratio of a denominator's extremes.
   * exp(-32) is near rounding error.
   */
  private static final double MAX_VARIATION = 32;

  /** A contribution below this fraction of the formula's largest value is negligible. */
  private static final double NEGLIGIBLE_FRACTION = 1e-15;

  /** The number of singularities around which boxes are discarded. */
  private static final int MAX_SINGULARITY_COUNT = 256;

  /**
   * A critical argument, with the indices of its node and, unless it is not one of the formula's
   * nodes, its own. {@code branches} evaluate it with each outcome of its comparisons.
   */
  private record Candidate(
      CriticalArgument.Kind kind,
      int nodeIndex,
      int argumentIndex,
      @Nullable IntervalEvaluator evaluator,
      List<IntervalEvaluator> branches) {
    /** A jump between branches is a switch, which has no width to resolve. */
    boolean isResolved(Enclosure argument, Interval[] box) {
      return PeakSearch.isResolved(kind, argument, box)
          || (!branches.isEmpty()
              && branches.stream()
                  .allMatch(branch -> PeakSearch.isResolved(kind, branch.evaluate(box), box)));
    }

    Enclosure enclose(Interval[] box, List<Enclosure> enclosures) {
      return evaluator == null ? enclosures.get(argumentIndex) : evaluator.evaluate(box);
    }
  }

  /** The boxes in which a peak is significant, and a box at the top of each peak. */
  record Result(List<Interval[]> boxes, List<Interval[]> tops, boolean isComplete) {}

  private record Leaf(List<Interval> box, double contribution, List<Candidate> peaking) {}

  private final Expr formula;
  private final List<Expr> parameters;
  private final Interval[] root;
  private final IntervalEvaluator evaluator;

  /** The arguments that the root box does not resolve. */
  private final List<Candidate> candidates = new ArrayList<>();

  private final List<Leaf> leaves = new ArrayList<>();

  /** A lower bound on the largest magnitude of the formula. */
  private double maxMagnitude;

  private PeakSearch(
      Expr formula, List<Expr> parameters, Interval[] root, IntervalEvaluator evaluator) {
    this.formula = formula;
    this.parameters = parameters;
    this.root = root;
    this.evaluator = evaluator;
  }

  /**
   * Searches each term of {@code formula} that has an unresolved peak, which costs one enclosure if
   * none has.
   */
  static List<Result> searchTerms(
      Expr formula, List<CriticalArgument> arguments, List<Expr> parameters, Interval[] root) {
    List<Result> results = new ArrayList<>();
    for (Expr term : prepare(formula, arguments, parameters, root).findTerms()) {
      results.add(prepare(term, arguments, parameters, root).search());
    }
    return results;
  }

  private static PeakSearch prepare(
      Expr formula, List<CriticalArgument> arguments, List<Expr> parameters, Interval[] root) {
    PeakSearch search =
        new PeakSearch(formula, parameters, root, IntervalEvaluator.of(formula, parameters));
    search.selectCandidates(arguments);
    return search;
  }

  private void selectCandidates(List<CriticalArgument> arguments) {
    Map<Expr, Integer> indices = new HashMap<>();
    formula.nodes().forEach(node -> indices.put(node, indices.size()));
    List<Enclosure> enclosures = evaluator.evaluateNodes(root);
    for (CriticalArgument critical : arguments) {
      Integer nodeIndex = indices.get(critical.node());
      if (nodeIndex != null) {
        int argumentIndex = indices.getOrDefault(critical.argument(), -1);
        Candidate candidate =
            new Candidate(
                critical.kind(),
                nodeIndex,
                argumentIndex,
                argumentIndex < 0 ? IntervalEvaluator.of(critical.argument(), parameters) : null,
                critical.findBranches().stream()
                    .map(branch -> IntervalEvaluator.of(branch, parameters))
                    .toList());
        if (!candidate.isResolved(candidate.enclose(root, enclosures), root)) {
          candidates.add(candidate);
        }
      }
    }
  }

  /**
   * Splits sums, and drops factors without peaks, so that the cost is linear in the number of
   * terms.
   */
  private List<Expr> findTerms() {
    List<Expr> terms = new ArrayList<>();
    if (candidates.isEmpty()) {
      return terms;
    }
    List<Expr> nodes = formula.nodes();
    Set<Expr> peaks = new HashSet<>();
    candidates.forEach(candidate -> peaks.add(nodes.get(candidate.nodeIndex)));
    Set<Expr> ancestors = new HashSet<>(peaks);
    for (Expr node : nodes) {
      if (node.operands().stream().anyMatch(ancestors::contains)) {
        ancestors.add(node);
      }
    }
    Set<Expr> reached = new HashSet<>(List.of(formula));
    for (Expr node : nodes.reversed()) {
      if (reached.contains(node) && ancestors.contains(node)) {
        boolean isLinear =
            switch (node.op()) {
              case ADD, SUBTRACT, NEGATE -> true;
              case MULTIPLY -> !ancestors.containsAll(node.operands());
              case DIVIDE ->
                  !peaks.contains(node) && !ancestors.contains(node.operands().getLast());
              default -> false;
            };
        if (isLinear) {
          reached.addAll(node.operands());
        } else {
          terms.add(node);
        }
      }
    }
    return terms;
  }

  private Result search() {
    BoxSearch.Result partition =
        BoxSearch.run(root, CriticalPointFinder.MAX_BOX_COUNT, this::testBox);
    List<Interval[]> singularities =
        partition
            .indivisible()
            .subList(0, Math.min(MAX_SINGULARITY_COUNT, partition.indivisible().size()));
    Result result = new Result(new ArrayList<>(), new ArrayList<>(), partition.pending().isEmpty());
    for (Leaf leaf : leaves) {
      Interval[] box = leaf.box.toArray(Interval[]::new);
      // Boxes shrink geometrically toward a singularity. It has no width, and sampling detects it.
      if (leaf.contribution > NEGLIGIBLE_FRACTION * maxMagnitude
          && singularities.stream().noneMatch(singularity -> isNear(box, singularity))) {
        result.boxes.add(box);
        if (!leaf.peaking.isEmpty()) {
          result.tops.add(findTop(box, leaf.peaking));
        }
      }
    }
    return result;
  }

  private static boolean isNear(Interval[] box, Interval[] other) {
    for (int i = 0; i < box.length; i++) {
      if (Math.max(other[i].low() - box[i].high(), box[i].low() - other[i].high())
          > MAX_VARIATION * box[i].getWidth()) {
        return false;
      }
    }
    return true;
  }

  private int testBox(Interval[] box) {
    List<Enclosure> enclosures = evaluator.evaluateNodes(box);
    double magnitude = enclosures.getLast().center().getMinMagnitude();
    maxMagnitude =
        magnitude > maxMagnitude && magnitude < Double.MAX_VALUE / 2 ? magnitude : maxMagnitude;
    double[] contributions = evaluator.boundContributions(enclosures);
    double maxContribution = 0;
    List<Candidate> peaking = new ArrayList<>();
    int axis = BoxSearch.ACCEPT;
    for (Candidate candidate : candidates) {
      double contribution = contributions[candidate.nodeIndex];
      if (contribution > NEGLIGIBLE_FRACTION * maxMagnitude
          && CriticalArgument.varies(enclosures.get(candidate.nodeIndex))) {
        Enclosure argument = candidate.enclose(box, enclosures);
        if (!candidate.isResolved(argument, box)) {
          // Of several unresolved factors, refine the widest first, so that each masks the others'
          // tails.
          int candidateAxis = selectAxis(argument, box, root);
          axis =
              axis == BoxSearch.ACCEPT
                      || getRelativeWidth(box, root, candidateAxis)
                          > getRelativeWidth(box, root, axis)
                  ? candidateAxis
                  : axis;
        } else if (candidate.kind != CriticalArgument.Kind.RECIPROCAL
            || !argument.range().contains(0)) {
          maxContribution = Math.max(maxContribution, contribution);
          if (mayContainTop(candidate.kind, argument, box)) {
            peaking.add(candidate);
          }
        }
      }
    }
    if (axis == BoxSearch.ACCEPT && maxContribution > 0) {
      leaves.add(new Leaf(List.of(box), maxContribution, peaking));
    }
    return axis;
  }

  private static boolean isResolved(
      CriticalArgument.Kind kind, Enclosure argument, Interval[] box) {
    Interval range = argument.range();
    if (!CriticalArgument.varies(argument)) {
      return true;
    }
    if (kind == CriticalArgument.Kind.RECIPROCAL) {
      // A pole has no width to resolve, but it must not be an overestimate.
      return range.contains(0)
          ? LineSearch.isIsolated(argument)
          : range.getMaxMagnitude() <= MAX_VARIATION * range.getMinMagnitude();
    }
    if (kind == CriticalArgument.Kind.TRANSITION && range.getMinMagnitude() > 1) {
      return true;
    }
    // An oscillating argument has many peaks in a moderate range, which its total variation
    // reveals.
    double totalVariation = 0;
    for (int i = 0; i < box.length; i++) {
      totalVariation += argument.gradient().get(i).getMaxMagnitude() * box[i].getWidth();
    }
    return range.getWidth()
        <= (totalVariation > 4 * MAX_VARIATION && Double.isFinite(totalVariation)
            ? MAX_VARIATION / 4
            : MAX_VARIATION);
  }

  /**
   * Returns the axis along which {@code argument} may vary most; if it is unbounded, the widest on
   * which it depends.
   */
  static int selectAxis(Enclosure argument, Interval[] box, Interval[] root) {
    boolean isBounded =
        argument.gradient().stream()
            .allMatch(derivative -> Double.isFinite(derivative.getMaxMagnitude()));
    double[] variations = new double[box.length];
    for (int i = 0; i < box.length; i++) {
      double slope = argument.gradient().get(i).getMaxMagnitude();
      variations[i] =
          isBounded ? slope * box[i].getWidth() : slope == 0 ? 0 : getRelativeWidth(box, root, i);
    }
    return Vectors.findMaxIndex(variations);
  }

  private static double getRelativeWidth(Interval[] box, Interval[] root, int axis) {
    return box[axis].getWidth() / root[axis].getWidth();
  }

  /** Returns whether the argument is near zero in the box, or may have an extremum there. */
  private boolean mayContainTop(CriticalArgument.Kind kind, Enclosure argument, Interval[] box) {
    if (kind != CriticalArgument.Kind.RECIPROCAL && argument.range().getMinMagnitude() <= 1) {
      return true;
    }
    for (int i = 0; i < box.length; i++) {
      if (!argument.gradient().get(i).contains(0)
          && box[i].low() > root[i].low()
          && box[i].high() < root[i].high()) {
        return false;
      }
    }
    return true;
  }

  /**
   * Bisects a leaf toward the smallest magnitude of each argument, until that varies on the scale
   * of its peak.
   */
  private Interval[] findTop(Interval[] leaf, List<Candidate> peaking) {
    Interval[] box = leaf;
    for (Candidate candidate : peaking) {
      Enclosure argument = candidate.enclose(box, evaluator.evaluateNodes(box));
      for (int depth = 0;
          depth < 8 * box.length
              && argument.range().getWidth()
                  > (candidate.kind == CriticalArgument.Kind.RECIPROCAL
                      ? argument.range().getMinMagnitude()
                      : 0.5);
          depth++) {
        Cancellation.check();
        List<Interval[]> halves = BoxSearch.bisect(box, selectAxis(argument, box, root));
        Enclosure lower =
            candidate.enclose(halves.getFirst(), evaluator.evaluateNodes(halves.getFirst()));
        Enclosure upper =
            candidate.enclose(halves.getLast(), evaluator.evaluateNodes(halves.getLast()));
        boolean keepsLower = lower.center().getMinMagnitude() <= upper.center().getMinMagnitude();
        box = keepsLower ? halves.getFirst() : halves.getLast();
        argument = keepsLower ? lower : upper;
      }
    }
    return box;
  }
}
