package org.ulmus.adaptivity;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.FieldEvaluator;
import org.ulmus.assembly.Linearization;
import org.ulmus.assembly.ResidualEvaluation;
import org.ulmus.assembly.SamplingPolicy;
import org.ulmus.context.SolveContext;
import org.ulmus.forms.FormSystem;
import org.ulmus.forms.UnknownScaling;
import org.ulmus.geometry.Sampler;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.mesh.Mesh;
import org.ulmus.solvers.sparse.EliminationTree;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PiecewiseExpansion;
import org.ulmus.spi.Basis;

/** Creates the iterations of one solve, each with new features and points. */
final class IterationFactory {
  private static final int VALIDATION_POINT_COUNT = 512;
  private static final int MIN_POINTS_PER_PATCH = 48;

  final Observations data;

  private final SolveContext context;
  private final double tolerance;
  private final List<List<double[]>> criticalPoints;

  /** Java functions are scanned for narrow peaks at {@code scanPointCount} points. */
  IterationFactory(SolveContext context, double tolerance, int scanPointCount) {
    this.context = context;
    this.tolerance = tolerance;
    data = new Observations(context.system);
    criticalPoints =
        context.system.constraints.stream()
            .map(constraint -> constraint.findCriticalPoints(scanPointCount))
            .toList();
  }

  /** The collocation points and elimination tree of an iteration, which determine its cost. */
  final class SymbolicSystem {
    final EliminationTree eliminationTree;
    private final FormSystem system;
    private final CollocationSet collocation;

    SymbolicSystem(FormSystem system, Mesh mesh, Sampler sampler) {
      try (var _ = Profiler.enter(Phase.ASSEMBLY)) {
        this.system = system;
        collocation =
            new CollocationSet(
                context.selectKernels(0).getDevice(),
                system,
                mesh,
                SamplingPolicy.createForFitting(sampler, system.domain.dimensions()),
                List.of(),
                context.random);
        collocation.addBlocks(data.createBlocks(mesh));
        eliminationTree =
            Linearization.createEliminationTree(collocation, system.unknowns.size(), 1);
      }
    }

    /**
     * Solves and validates. Throws on non-finite values, unless Newton's method diverged.
     *
     * @param previous the iteration to compare with
     */
    IterationResult run(
        BasisFactory basisFactory, InitialState initialState, @Nullable IterationResult previous) {
      try (InverseProblemSolver inverseSolver = solve(basisFactory, initialState);
          var _ = Profiler.enter(Phase.ESTIMATION)) {
        GaussNewtonSolver solver = inverseSolver.solver;
        Discretization space = solver.space;
        ResidualEvaluation validation =
            evaluateResidual(
                space,
                solver.solution,
                solver.parameters,
                Math.max(
                    MIN_POINTS_PER_PATCH,
                    VALIDATION_POINT_COUNT / collocation.mesh.getPatchCount()));
        IterationResult iterate =
            new IterationResult(
                inverseSolver, data, validation, basisFactory.accuracy, previous, context.random);
        if (Double.isNaN(validation.relativeResidual + iterate.errorEstimate)) {
          validation.collocation.requireDefined();
          collocation.requireDefined();
          if (system.linear) {
            throw context.createNonFiniteException();
          }
        }
        return iterate;
      }
    }

    /** Solves, and returns only the condition estimate. */
    ConditionEstimate estimateCondition(BasisFactory basisFactory, InitialState initialState) {
      try (InverseProblemSolver inverseSolver = solve(basisFactory, initialState)) {
        return ConditionEstimate.of(inverseSolver.solver, context.random);
      }
    }

    private InverseProblemSolver solve(BasisFactory basisFactory, InitialState initialState) {
      try (var _ = Profiler.enter(Phase.ASSEMBLY)) {
        // Select the device by the cost per patch: many small factorizations do not suit a GPU.
        KernelCache kernels =
            context.selectKernels(
                eliminationTree.estimateOperationCount() / collocation.mesh.getPatchCount());
        Discretization space =
            Discretization.generate(
                system,
                collocation.mesh,
                kernels,
                initialState.scales,
                basisFactory.bandwidthRule,
                basisFactory.generator);
        return new InverseProblemSolver(
            space, collocation, eliminationTree, data, initialState, tolerance);
      }
    }
  }

  /**
   * The bandwidths at which a basis order has an approximation accuracy, and a basis for a feature
   * count and bandwidth.
   */
  record BasisFactory(
      double accuracy,
      Function<BasisOrder, double[]> bandwidthRule,
      BiFunction<Integer, Double, Basis> generator) {}

  /** The initial fields, parameters and scales of an iteration, and its step limit. */
  static final class InitialState {
    final FieldEvaluator fields;
    final InverseState inverseState;
    final double[] scales;
    final int maxSteps;

    InitialState(FieldEvaluator fields, InverseState inverseState, double[] scales, int maxSteps) {
      this.inverseState = inverseState;
      this.fields = fields;
      this.scales = scales;
      this.maxSteps = maxSteps;
    }

    static InitialState fromGuess(FormSystem system, Observations data) {
      return new InitialState(
          FieldEvaluator.of(system.guess),
          InverseState.createInitial(system.problem),
          data.computeScales(),
          GaussNewtonSolver.MAX_STEPS);
    }

    static InitialState fromIterate(IterationResult iterate) {
      return new InitialState(
          iterate.getFields(),
          iterate.parameterEstimates.inverseState,
          UnknownScaling.updateScales(
              iterate.space.system, iterate.validation.couplingScales, iterate.space.scales),
          GaussNewtonSolver.MAX_STEPS);
    }
  }

  SymbolicSystem createSymbolicSystem(FormSystem system, Mesh mesh, Sampler sampler) {
    return new SymbolicSystem(system, mesh, sampler);
  }

  /** Evaluates the residual at no fewer than {@code minPointCount} validation points per patch. */
  ResidualEvaluation evaluateResidual(
      Discretization space, PiecewiseExpansion solution, double[] parameters, int minPointCount) {
    CollocationSet validationPoints =
        new CollocationSet(
            space.getDevice(),
            space.system,
            space.mesh,
            SamplingPolicy.createForValidation(minPointCount),
            criticalPoints,
            context.random);
    return new ResidualEvaluation(
        space.system,
        space,
        validationPoints,
        space.evaluateFields(solution, parameters, validationPoints),
        space.mesh.computeErrorWeights(Math.min(0.5, 10 * Math.sqrt(tolerance))));
  }
}
