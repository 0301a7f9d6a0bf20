package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ulmus.adaptivity.SmoothnessEstimator;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.compute.Cancellation;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.mesh.Cell;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.Expansion;

/** The current spatial discretization of a run, and the next step to attempt on it. */
final class IntegratorState implements AutoCloseable {
  /** A patch is refined preemptively when its error ratio exceeds this. */
  private static final double REFINEMENT_THRESHOLD = 0.3;

  private static final double COARSENING_THRESHOLD = 0.1;

  SpatialDiscretization discretization;
  Step step;

  private final IntegrationContext context;
  private final ErrorWeights errorWeights;
  private final double perturbationFactor;
  private final MeshAdapter meshAdapter;

  /**
   * Projects the initial values onto a mesh that is refined until it resolves them or reaches the
   * resource limits.
   */
  IntegratorState(
      IntegrationContext context,
      ErrorWeights errorWeights,
      double stepSize,
      double perturbationFactor) {
    try (var _ = Profiler.enter(Phase.REFINEMENT)) {
      this.perturbationFactor = perturbationFactor;
      this.context = context;
      this.errorWeights = errorWeights;
      meshAdapter = new MeshAdapter(context, errorWeights.tolerance);
      step =
          new Step(context.initialValueProblem.orders, context.scheme, stepSize, new double[0][][]);
      Projection.Source initialSource = createInitialValueSource();
      Map<SpatialDiscretization.PatchBasis, Projection> projectionCache = new HashMap<>();
      List<SpatialDiscretization.PatchBasis> patchBases = List.of();
      for (List<SpatialDiscretization.PatchBasis> refinedBases = meshAdapter.createInitialBases();
          !refinedBases.equals(patchBases)
              && (patchBases.isEmpty() || context.limits.allowsPatchCount(refinedBases.size())); ) {
        Cancellation.check();
        patchBases = refinedBases;
        List<SpatialDiscretization.PatchBasis> added =
            patchBases.stream()
                .filter(patchBasis -> !projectionCache.containsKey(patchBasis))
                .toList();
        List<Projection> projected =
            SolutionTransfer.projectOntoPatches(context, added, initialSource);
        IntStream.range(0, added.size())
            .forEach(i -> projectionCache.put(added.get(i), projected.get(i)));
        refinedBases =
            refineForInitialValues(
                patchBases, patchBases.stream().map(projectionCache::get).toList());
      }
      discretization = new SpatialDiscretization(context, patchBases);
      step =
          step.withWeights(
              patchBases.stream()
                  .map(projectionCache::get)
                  .map(projection -> projection.weights)
                  .toArray(double[][][]::new));
    }
  }

  private List<SpatialDiscretization.PatchBasis> refineForInitialValues(
      List<SpatialDiscretization.PatchBasis> patchBases, List<Projection> projections) {
    double[] peaks = new double[step.getFunctionOffset(step.orders.length)];
    projections.forEach(
        projection -> Arrays.setAll(peaks, f -> Math.max(peaks[f], projection.rmsValues[f])));
    for (int k = 0; k < step.orders.length; k++) {
      if (step.orders[k] > 0) {
        int f = step.getFunctionOffset(k);
        peaks[f] = errorWeights.computeLocalScale(k, peaks[f]);
      }
    }
    double[] scales = Arrays.stream(peaks).map(peak -> peak > 0 ? peak : 1).toArray();
    double[] errorRatios = new double[patchBases.size()];
    Arrays.setAll(
        errorRatios,
        p ->
            errorWeights.computeSpatialWeight(patchBases.get(p).patch.cell(), 0)
                / errorWeights.tolerance
                * IntStream.range(0, peaks.length)
                    .mapToDouble(f -> projections.get(p).rmsErrors[f] / scales[f])
                    .max()
                    .orElseThrow());
    return meshAdapter.refinePatches(
        patchBases,
        errorRatios,
        REFINEMENT_THRESHOLD / 3,
        p -> estimateSmoothness(patchBases.get(p), List.of(projections.get(p).weights), scales),
        _ -> Optional.empty());
  }

  private Optional<SmoothnessEstimator> estimateSmoothness(
      SpatialDiscretization.PatchBasis patchBasis, List<double[]> functions, double[] scales) {
    return SmoothnessEstimator.of(
        context.kernels,
        context.system.computationalDomain,
        patchBasis.patch,
        new Expansion(patchBasis.getSpace(), functions),
        scales);
  }

  /**
   * Returns the initial values and a guess for the stage derivatives: zero, or the value of an
   * algebraic unknown.
   */
  private Projection.Source createInitialValueSource() {
    InitialValueProblem initialValueProblem = context.initialValueProblem;
    List<Expr> functions = new ArrayList<>();
    for (int k = 0; k < step.orders.length; k++) {
      for (int order = 0; order < step.orders[k]; order++) {
        functions.add(
            Objects.requireNonNull(
                    initialValueProblem.initialValues.get(
                        initialValueProblem.getTimeDerivative(k, order)))
                .times(Math.pow(step.size, order)));
      }
      Expr unknown = initialValueProblem.getTimeDerivative(k, 0);
      functions.addAll(
          Collections.nCopies(
              context.scheme.stageCount,
              step.orders[k] > 0
                  ? Expr.ZERO
                  : initialValueProblem.initialValues.getOrDefault(
                      unknown,
                      context.system.problem.guess().getOrDefault(unknown.name(), Expr.ZERO))));
    }
    List<Evaluator> evaluators =
        functions.stream()
            .map(function -> new Evaluator(function, context.system.domain.coordinatesAndNormal()))
            .toList();
    return (points, subdomain) -> {
      double[][] initialPoints =
          CollocationSet.extendInTime(
                  points,
                  context.system.domain,
                  new double[] {initialValueProblem.breakpoints.getFirst()})
              .getPoints();
      double[][] values =
          evaluators.stream()
              .map(function ->
                  Arrays.stream(initialPoints)
                      .mapToDouble(point -> perturbationFactor * function.evaluate(point))
                      .toArray())
              .toArray(double[][]::new);
      if (!Arrays2D.isFinite(values)) {
        IntStream.range(0, context.system.conditions.size())
            .filter(c -> context.system.computationalDomain.conditionSurfaces.get(c).isEmpty())
            .forEach(c ->
                context
                    .system
                    .conditions
                    .get(c)
                    .requireDefined(List.of(initialPoints).iterator()::next, initialPoints.length));
        throw context.solveContext.createNonFiniteException();
      }
      for (int k = 0; k < step.orders.length; k++) {
        if (step.orders[k] > 0) {
          errorWeights.recordInitialValues(k, values[step.getFunctionOffset(k)]);
        }
      }
      return values;
    };
  }

  private List<SpatialDiscretization.PatchBasis> computeRefinedBases(
      StepResult result, boolean useGrading) {
    double maxErrorRatio = Vectors.computeMaxNorm(result.spatialErrorRatios);
    return meshAdapter.refinePatches(
        discretization.patchBases,
        result.spatialErrorRatios,
        REFINEMENT_THRESHOLD,
        p ->
            estimateSmoothness(
                discretization.patchBases.get(p),
                result.step.computeValueWeights(p, context.scheme.atEnd),
                errorWeights.getScales()),
        p ->
            useGrading && result.spatialErrorRatios[p] > Math.max(3, maxErrorRatio / 10)
                ? Optional.of(context.system.domain.inSpace(result.validation.maxResidualPoints[p]))
                : Optional.empty());
  }

  /** Refines the mesh for another attempt at the same step. Returns whether the mesh changed. */
  boolean refineMesh(StepResult result, boolean useGrading) {
    try (var _ = Profiler.enter(Phase.REFINEMENT)) {
      List<SpatialDiscretization.PatchBasis> refinedBases = computeRefinedBases(result, useGrading);
      boolean isChanged = !refinedBases.equals(discretization.patchBases);
      // Before the first step, project the exact initial values, not their approximation.
      transferSolution(
          refinedBases,
          meshAdapter.acceptedStepCount == 0
              ? createInitialValueSource()
              : SolutionTransfer.createSource(discretization, step));
      return isChanged;
    }
  }

  /** Refines and coarsens the mesh after an accepted step. */
  void adaptMesh(StepResult result, double elapsed) {
    try (var _ = Profiler.enter(Phase.REFINEMENT)) {
      meshAdapter.acceptedStepCount++;
      if (discretization.mesh.getPatchCount() == 1
          && result.spatialErrorRatios[0] < REFINEMENT_THRESHOLD) {
        return;
      }
      Projection.Source source = SolutionTransfer.createSource(discretization, step);
      List<SpatialDiscretization.PatchBasis> refinedBases = computeRefinedBases(result, false);
      Set<Cell> coarseningCandidates =
          IntStream.range(0, discretization.mesh.getPatchCount())
              .filter(p -> result.spatialErrorRatios[p] < COARSENING_THRESHOLD)
              .mapToObj(discretization.mesh::getCell)
              .collect(Collectors.toSet());
      transferSolution(
          meshAdapter.coarsenPatches(
              refinedBases,
              coarseningCandidates,
              patchBasis -> {
                double[] errors =
                    new Projection(context, patchBasis, source, context.solveContext.random)
                        .rmsErrors;
                double errorRatio = 0;
                for (int k = 0; k < step.orders.length; k++) {
                  for (int f = 0; f < Math.max(1, step.orders[k]); f++) {
                    errorRatio =
                        Math.max(
                            errorRatio,
                            Vectors.computeRelativeError(
                                errors[step.getFunctionOffset(k) + f],
                                errorWeights.getLocalTolerance(k)));
                  }
                }
                return errorRatio
                    * errorWeights.computeSpatialWeight(patchBasis.patch.cell(), elapsed);
              }),
          source);
    }
  }

  private void transferSolution(
      List<SpatialDiscretization.PatchBasis> patchBases, Projection.Source source) {
    if (patchBases.equals(discretization.patchBases)) {
      return;
    }
    Step transferredStep =
        SolutionTransfer.transferStep(context, step, discretization.patchBases, patchBases, source);
    SpatialDiscretization next = new SpatialDiscretization(context, patchBases);
    // The deadline may expire above, so the step and the mesh change together.
    step = transferredStep;
    discretization.close();
    discretization = next;
  }

  @Override
  public void close() {
    discretization.close();
  }
}
