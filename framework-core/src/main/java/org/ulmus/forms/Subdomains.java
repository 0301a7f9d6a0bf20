package org.ulmus.forms;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.Region;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.input.InputException;
import org.ulmus.problem.Constraint;

/**
 * A partition of the region at the planes and spheres where the equations are discontinuous. They
 * are smooth within a subdomain; at an interface, the solution may have a kink or a jump.
 */
public final class Subdomains {
  /**
   * The interface between two subdomains.
   *
   * @param surface the shared surface, with its normal from the first subdomain to the second
   */
  public record MaterialInterface(
      int firstSubdomain, int secondSubdomain, TrimmedSurface surface) {}

  private static final int PROBE_POINT_COUNT = 64;
  private static final int MAX_PREDICATES = 128;

  /** The region of each subdomain. */
  public final List<Region> regions = new ArrayList<>();

  /** The boundary of each subdomain inside the domain's box. */
  public final List<List<TrimmedSurface>> boundaries = new ArrayList<>();

  public final List<MaterialInterface> interfaces = new ArrayList<>();

  private final Region region;
  private final List<Expr> predicates;
  private final List<Evaluator> predicateEvaluators;

  /** For each subdomain, the truth value of each predicate. */
  private final List<BitSet> predicateValues = new ArrayList<>();

  /** Partitions {@code region} at the discontinuities of {@code expressions}. */
  Subdomains(Region region, List<Expr> expressions) {
    this.region = region;
    predicates = findPredicates(expressions, region.getBox());
    if (predicates.size() > MAX_PREDICATES) {
      throw new InputException(
          "The equations are discontinuous across "
              + predicates.size()
              + " planes or shapes, but the maximum is "
              + MAX_PREDICATES
              + ". Merge those that have the same value, or use smooth functions.");
    }
    predicateEvaluators =
        predicates.stream()
            .map(condition -> new Evaluator(condition, region.getBox().coordinates()))
            .toList();
    TrimmedSurface interior = region.findInterior(region.getBox()).orElseThrow();
    Arrays.stream(
            interior.samplePoints(
                StandardSampler.SOBOL,
                predicates.isEmpty() ? 1 : PROBE_POINT_COUNT,
                new SplittableRandom(0)))
        .forEach(this::findOrAddSubdomain);
    // Probing across the boundary of the enclosing subdomain finds small inclusions.
    for (int subdomainIndex = 0; subdomainIndex < predicateValues.size(); subdomainIndex++) {
      Region subdomain = regions.get(subdomainIndex);
      boundaries.add(subdomain.findInnerBoundary());
      for (TrimmedSurface boundary :
          predicates.isEmpty() ? List.<TrimmedSurface>of() : boundaries.get(subdomainIndex)) {
        boundary.trimByLabel(
            subdomain.getLevelSets(),
            point -> 1 + findOrAddSubdomain(region.offsetAlongNormal(point, 1)));
      }
    }
    for (int first = 0; first < getCount(); first++) {
      for (int second = first + 1; second < getCount(); second++) {
        Region neighbor = regions.get(second);
        for (TrimmedSurface boundary : boundaries.get(first)) {
          for (TrimmedSurface surface :
              boundary.trimByLabel(
                  neighbor.getLevelSets(),
                  point -> neighbor.containsStrictly(region.offsetAlongNormal(point, 1)) ? 1 : 0)) {
            interfaces.add(new MaterialInterface(first, second, surface));
          }
        }
      }
    }
  }

  /**
   * Returns the outermost predicates that can bound a region, including those implied by abs, min
   * and max.
   */
  private static List<Expr> findPredicates(List<Expr> expressions, Box domain) {
    Set<Expr> result = new LinkedHashSet<>();
    Set<Expr> seen = new HashSet<>();
    Deque<Expr> pending = new ArrayDeque<>(expressions);
    while (!pending.isEmpty()) {
      Expr node = pending.pop();
      List<Expr> operands = node.operands();
      Expr condition =
          switch (node.op()) {
            case ABS -> operands.get(0).lessThan(Expr.ZERO);
            case MIN -> operands.get(0).lessThan(operands.get(1));
            case MAX -> operands.get(1).lessThan(operands.get(0));
            default -> node;
          };
      boolean isPredicate =
          condition.op().isLogical()
              && condition.find(Op.UNKNOWN).isEmpty()
              && Constraint.findParameters(condition).isEmpty()
              && domain.coordinates().containsAll(condition.find(Op.COORDINATE))
              && Region.canBeBoundedBy(condition, domain);
      if (isPredicate) {
        result.add(condition);
      }
      if (!(isPredicate && node.op().isLogical())) {
        operands.stream().filter(seen::add).forEach(pending::add);
      }
    }
    return List.copyOf(result);
  }

  /**
   * Returns the index of the subdomain at {@code point}, adding it if it is new, or -1 outside the
   * region.
   */
  private int findOrAddSubdomain(double[] point) {
    if (!region.containsStrictly(point)) {
      return -1;
    }
    BitSet values = new BitSet();
    Expr condition = Expr.ONE;
    for (int i = 0; i < predicateEvaluators.size(); i++) {
      values.set(i, predicateEvaluators.get(i).evaluate(point) > 0);
    }
    if (!predicateValues.contains(values)) {
      for (int i = 0; i < predicateEvaluators.size(); i++) {
        Expr literal = values.get(i) ? predicates.get(i) : predicates.get(i).not();
        condition = i == 0 ? literal : condition.and(literal);
      }
      predicateValues.add(values);
      regions.add(region.intersect(condition));
    }
    return predicateValues.indexOf(values);
  }

  public int getCount() {
    return predicateValues.size();
  }

  /** Returns {@code expr} with each predicate replaced by its value in the subdomain. */
  public Expr restrictExpression(int subdomainIndex, Expr expr) {
    Map<Expr, Expr> substitutions = new HashMap<>();
    for (int i = 0; i < predicates.size(); i++) {
      substitutions.put(
          predicates.get(i), predicateValues.get(subdomainIndex).get(i) ? Expr.ONE : Expr.ZERO);
    }
    return substitutions.isEmpty() ? expr : expr.substitute(substitutions);
  }

  /** Returns the parts of a condition's {@code surface} that belong to the subdomain. */
  public List<TrimmedSurface> restrictSurface(TrimmedSurface surface, int subdomainIndex) {
    Region subdomain = regions.get(subdomainIndex);
    return getCount() == 1
        ? List.of(surface)
        : surface.trimByLabel(
            subdomain.getLevelSets(),
            point ->
                (surface.isBoundary()
                        ? subdomain.containsStrictly(region.offsetAlongNormal(point, -1))
                        : subdomain.contains(point))
                    ? 1
                    : 0);
  }
}
