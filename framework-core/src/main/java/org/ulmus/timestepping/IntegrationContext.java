package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.ulmus.assembly.SamplingPolicy;
import org.ulmus.context.ResourceLimits;
import org.ulmus.context.SolveContext;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.forms.FormSystem;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.space.KernelCache;
import org.ulmus.spi.Coefficients;

/** The data shared by all integration runs of an initial-value problem. */
final class IntegrationContext {
  private static final int SCAN_POINT_COUNT = 1 << 15;

  final SolveContext solveContext;
  final InitialValueProblem initialValueProblem;
  final FormSystem system;
  final RungeKuttaScheme scheme;
  final KernelCache kernels;
  final ResourceLimits limits;
  final EventDetector eventDetector;
  final SamplingPolicy fittingPolicy;
  final SamplingPolicy validationPolicy;
  final List<List<List<Expr>>> stageCoefficientSymbols;

  /**
   * The spatial critical points of each constraint. The first list also holds those of the initial
   * values.
   */
  final List<List<double[]>> criticalPoints = new ArrayList<>();

  /** The times of narrow peaks, which a large step could skip. */
  final NavigableSet<Double> criticalTimes = new TreeSet<>();

  /** Whether the stage matrix depends only on the step size. */
  final boolean hasConstantMatrix;

  /**
   * The width of the initial layer, as a fraction of the domain; its square is the fraction of the
   * time span. Errors from nonsmooth initial values have a reduced weight inside it.
   */
  final double initialLayerWidth;

  IntegrationContext(
      SolveContext solveContext, InitialValueProblem initialValueProblem, Coefficients tableau) {
    this.solveContext = solveContext;
    this.initialValueProblem = initialValueProblem;
    system = solveContext.system;
    scheme =
        new RungeKuttaScheme(
            tableau, Arrays.stream(initialValueProblem.orders).max().orElseThrow());
    // A step consists of many small factorizations, which are inefficient on a GPU.
    kernels = solveContext.selectKernels(0);
    limits = new ResourceLimits(solveContext.settings.options, system.unknowns.size());
    int dimensionCount = system.computationalDomain.domain.dimensions();
    fittingPolicy =
        new SamplingPolicy(
            solveContext.settings.sampler,
            StandardSampler.CHEBYSHEV,
            featureCount -> dimensionCount == 0 ? 1 : 2 * featureCount,
            1);
    validationPolicy =
        SamplingPolicy.createForValidation(dimensionCount == 0 ? 1 : dimensionCount == 1 ? 16 : 48);
    stageCoefficientSymbols =
        StageSpace.createCoefficientSymbols(initialValueProblem.orders, scheme.stageCount);
    hasConstantMatrix =
        system.linear
            && system.constraints.stream()
                .flatMap(constraint -> constraint.form.coefficients.values().stream())
                .allMatch(coefficient ->
                    coefficient.find(Op.SAMPLED).isEmpty()
                        && !coefficient.nodes().contains(Expr.coordinate(Box.TIME)));
    initialLayerWidth = Math.min(0.1, 10 * Math.sqrt(system.problem.tolerance()));
    eventDetector = new EventDetector(system);
    findCriticalPoints();
  }

  private void findCriticalPoints() {
    int timeAxis = system.domain.names().indexOf(Box.TIME);
    for (int i = 0; i < system.constraints.size(); i++) {
      criticalPoints.add(new ArrayList<>());
      boolean isInitialCondition =
          i >= system.equations.size()
              && system
                  .computationalDomain
                  .conditionSurfaces
                  .get(i - system.equations.size())
                  .isEmpty();
      // A repeated pulse has the same spatial point at many times.
      Set<List<Double>> distinctPoints = new HashSet<>();
      for (double[] point : system.constraints.get(i).findCriticalPoints(SCAN_POINT_COUNT)) {
        double[] spatialPoint =
            IntStream.range(0, point.length)
                .filter(entry -> entry % system.domain.dimensions() != timeAxis)
                .mapToDouble(entry -> point[entry])
                .toArray();
        if (distinctPoints.add(Arrays.stream(spatialPoint).boxed().toList())) {
          criticalPoints.get(isInitialCondition ? 0 : i).add(spatialPoint);
        }
        criticalTimes.add(point[timeAxis]);
      }
    }
  }
}
