package org.ulmus.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.BoundingBox;
import org.ulmus.geometry.regions.CriticalPointFinder;
import org.ulmus.geometry.regions.Integrand;
import org.ulmus.geometry.regions.LevelSet;
import org.ulmus.geometry.regions.Quadrature;
import org.ulmus.geometry.regions.Region;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.model.solution.Solution;
import org.ulmus.problem.Constraint;
import org.ulmus.problem.Samples;
import org.ulmus.space.KernelCache;

/**
 * Integrates an expression of a solution, and estimates the error of the quadrature and of the
 * solution.
 */
final class FieldIntegrator {
  /** A peak wider than the domain divided by this number needs no quadrature refinement hint. */
  private static final double NARROW_PEAK_DIVISOR = 16;

  private final Solution solution;
  private final Region region;
  private final KernelCache kernels;
  private final PointwiseErrorEstimate estimate;

  /** Creates an integrator. */
  FieldIntegrator(
      Solution solution, Region region, KernelCache kernels, PointwiseErrorEstimate estimate) {
    this.solution = solution;
    this.region = region;
    this.kernels = kernels;
    this.estimate = estimate;
  }

  Integral integrate(Constraint integrand) {
    Expr expr = integrand.residual();
    Box domain = solution.getDomain();
    List<TrimmedSurface> surfaces = integrand.surfaces();
    List<LevelSet> levelSets = new ArrayList<>(LevelSet.findSpatialLevelSets(expr, domain));
    integrand
        .location()
        .ifPresent(location -> levelSets.addAll(LevelSet.of(location.filter(), domain)));
    // The solution has kinks at subdomain interfaces, even if the expression is smooth.
    List<Expr> conditions =
        Stream.concat(
                Stream.concat(Stream.of(region), solution.getSubdomains().stream())
                    .map(Region::getCondition),
                expr.nodes().stream()
                    .filter(node ->
                        node.op().isLogical()
                            && DerivedField.isKnown(node)
                            && Region.canBeBoundedBy(node, domain)))
            .distinct()
            .toList();
    List<BoundingBox> refinementBoxes = new ArrayList<>();
    for (Expr condition : conditions) {
      Region conditionRegion = new Region(domain, condition);
      levelSets.addAll(conditionRegion.getLevelSets());
      conditionRegion
          .findInnerBoundary()
          .forEach(boundary -> refinementBoxes.add(boundary.computeBounds()));
    }
    for (Expr subexpression : new DerivedField(solution, expr, true).findKnownSubexpressions()) {
      Evaluator known = new Evaluator(subexpression, domain.coordinatesAndNormal());
      CriticalPointFinder.findPoints(List.of(subexpression), surfaces, domain)
          .forEach(point -> refinementBoxes.addAll(createRefinementBoxes(point, known)));
    }
    List<BoundingBox> patches = solution.getPatchBoxes().stream().map(BoundingBox::of).toList();
    refinementBoxes.addAll(estimate.findDiscontinuousPatches());
    double value = 0;
    double quadratureError = 0;
    double error = 0;
    for (TrimmedSurface surface : surfaces) {
      Quadrature rule =
          new Quadrature(
              surface,
              levelSets,
              refinementBoxes,
              patches,
              new SurfaceIntegrand(
                  surface,
                  createSampler(expr),
                  SwitchingFunction.findAll(expr).stream()
                      .map(function -> new Switch(function, createSampler(function.expr())))
                      .toList()));
      value += rule.getValue();
      quadratureError += rule.getErrorEstimate();
      error += rule.getErrorEstimate() + rule.getIntegrandError();
    }

    return new Integral(
        value,
        quadratureError,
        Double.isFinite(error) ? OptionalDouble.of(error) : OptionalDouble.empty());
  }

  private Function<double[][], Integrand.Samples> createSampler(Expr expr) {
    return new DerivedField(solution, expr, true).propagateErrors(kernels, estimate);
  }

  private record Switch(
      SwitchingFunction function, Function<double[][], Integrand.Samples> sampler) {}

  private final class SurfaceIntegrand implements Integrand {
    private final TrimmedSurface surface;
    private final Function<double[][], Samples> sampler;
    private final List<Switch> switches;

    SurfaceIntegrand(
        TrimmedSurface surface, Function<double[][], Samples> sampler, List<Switch> switches) {
      this.surface = surface;
      this.sampler = sampler;
      this.switches = switches;
    }

    @Override
    public Samples evaluate(double[][] points) {
      return sampleOnSurface(sampler, points);
    }

    /** Extrapolates to a boundary from two points just inside it, where the side is unambiguous. */
    private Samples sampleOnSurface(Function<double[][], Samples> function, double[][] points) {
      double[][] inside = offsetInward(points);
      Samples samples = function.apply(inside);
      if (surface.isBoundary()) {
        double[] farther = function.apply(offsetInward(inside)).values;
        for (int i = 0; i < farther.length; i++) {
          double correction = samples.values[i] - farther[i];
          samples.values[i] += correction;
          samples.errors[i] += 2 * Math.abs(correction);
        }
      }
      return samples;
    }

    private double[][] offsetInward(double[][] points) {
      return surface.isBoundary()
          ? Arrays.stream(points)
              .map(point -> region.offsetAlongNormal(point, -1))
              .toArray(double[][]::new)
          : points;
    }

    @Override
    public List<Double> findSwitches(DoubleFunction<double[]> path, double low, double high) {
      return switches.stream()
          .flatMap(entry ->
              new SwitchLocator(
                      entry.function(), points -> sampleOnSurface(entry.sampler(), points))
                  .findCrossings(path, low, high).stream())
          .toList();
    }

    @Override
    public List<BoundingBox> findIslands() {
      return switches.stream()
          .flatMap(entry -> {
            DerivedField field = new DerivedField(solution, entry.function().expr(), true);
            return new ExtremumSearch(
                    entry.function(),
                    surface,
                    points -> field.evaluate(kernels, offsetInward(points)))
                .findIslands(PatchResolution.listPatches(solution)).stream();
          })
          .toList();
    }
  }

  /**
   * Returns nested boxes of 4 and 16 half-widths around a peak of {@code function} at {@code
   * point}, or none if the peak is wide.
   */
  private List<BoundingBox> createRefinementBoxes(double[] point, Evaluator function) {
    Box domain = solution.getDomain();
    double peakValue = function.evaluate(point);
    double[] halfWidths = new double[domain.dimensions()];
    for (int axis = 0; axis < halfWidths.length; axis++) {
      double[] offsetPoint = point.clone();
      offsetPoint[axis] += domain.axis(axis).width() / NARROW_PEAK_DIVISOR;
      double contrast = Math.abs(function.evaluate(offsetPoint) - peakValue);
      for (halfWidths[axis] = domain.axis(axis).width() / NARROW_PEAK_DIVISOR;
          halfWidths[axis] > 1e-9 * domain.axis(axis).width()
              && Math.abs(function.evaluate(offsetPoint) - peakValue) > contrast / 2;
          offsetPoint[axis] = point[axis] + halfWidths[axis]) {
        halfWidths[axis] /= 2;
      }
    }
    boolean isNarrow =
        IntStream.range(0, halfWidths.length)
            .anyMatch(
                axis -> halfWidths[axis] < domain.axis(axis).width() / NARROW_PEAK_DIVISOR / 3);
    List<BoundingBox> boxes = new ArrayList<>();
    for (int factor = 4; isNarrow && factor <= 16; factor *= 4) {
      BoundingBox box = BoundingBox.of(domain);
      for (int axis = 0; axis < halfWidths.length; axis++) {
        box =
            box.withRange(
                axis,
                point[axis] - factor * halfWidths[axis],
                point[axis] + factor * halfWidths[axis]);
      }
      boxes.add(box);
    }
    return boxes;
  }
}
