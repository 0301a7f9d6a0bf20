package org.ulmus.adaptivity;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ulmus.context.ResourceLimits;
import org.ulmus.context.SolveContext;
import org.ulmus.fit.Progress;
import org.ulmus.forms.FormSystem;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.mesh.Mesh;
import org.ulmus.model.TerminationReason;
import org.ulmus.numerics.Vectors;

/** Runs the iterations of an adaptive solve within its resource limits, and tracks their cost. */
final class IterationRunner {
  private static final int SCAN_POINT_COUNT = 1 << 15;
  private static final int MAX_INITIAL_BISECTIONS = 6;

  /** A data misfit that refinement does not reduce is treated as noise, up to this misfit ratio. */
  private static final double MAX_NOISE_MISFIT_RATIO = 10;

  /**
   * The maximum factor by which the change between iterations may correct the residual estimate.
   */
  private static final double MAX_BIAS = 1e3;

  final IterationFactory iterationFactory;
  final ResourceLimits limits;

  /** The iterations run so far, and their floating-point operations. */
  int iterationCount;

  double operationCount;

  /** The limit that prevented the last requested iteration, if any. */
  Optional<TerminationReason> exceededLimit = Optional.empty();

  /**
   * Whether any iteration showed amplification, which a later, smaller bandwidth may not detect.
   */
  boolean amplificationDetected;

  private final SolveContext context;
  private final Consumer<Progress> listener;
  private final BandwidthController bandwidthController;
  private double lastOperationCount;

  IterationRunner(SolveContext context, double tolerance, Consumer<Progress> listener) {
    this.context = context;
    this.listener = listener;
    iterationFactory = new IterationFactory(context, tolerance, SCAN_POINT_COUNT);
    limits = new ResourceLimits(context.settings.options, context.system.unknowns.size());
    bandwidthController = new BandwidthController(tolerance);
  }

  /**
   * Solves from the guess, regardless of the resource limits. A basis that cannot fit the data
   * would bias the parameters, so finer meshes are tried while they are cheap.
   */
  IterationResult solveInitialMesh(FormSystem system) {
    Mesh mesh = MarkingStrategy.createInitialMesh(system, limits.maxFeatureCount);
    IterationFactory.SymbolicSystem initialSystem =
        iterationFactory.createSymbolicSystem(system, mesh, context.settings.sampler);
    ResourceLimits.requireHeap(initialSystem.eliminationTree);
    IterationResult best =
        runIteration(
            initialSystem,
            IterationFactory.InitialState.fromGuess(system, iterationFactory.data),
            null);
    for (int bisectionCount = 0;
        bisectionCount < MAX_INITIAL_BISECTIONS
            && !iterationFactory.data.sets.isEmpty()
            && !(best.converged && best.parameterEstimates.computeMisfitRatio() <= 1);
        bisectionCount++) {
      mesh = mesh.refineUniformly();
      IterationFactory.SymbolicSystem symbolicSystem =
          iterationFactory.createSymbolicSystem(system, mesh, context.settings.sampler);
      if (symbolicSystem.eliminationTree.estimateOperationCount()
              > ResourceLimits.CHEAP_OPERATION_COUNT / 5
          || limits.checkIterationLimits(mesh, symbolicSystem.eliminationTree).isPresent()) {
        break;
      }
      IterationResult finer =
          runIteration(
              symbolicSystem,
              IterationFactory.InitialState.fromGuess(system, iterationFactory.data),
              null);
      if (finer.converged == best.converged
          ? !(finer.parameterEstimates.computeMisfitRatio()
              >= 0.9 * best.parameterEstimates.computeMisfitRatio())
          : finer.converged) {
        best = finer;
      } else if (best.converged
          && best.parameterEstimates.computeMisfitRatio() < MAX_NOISE_MISFIT_RATIO) {
        break;
      }
    }
    return best;
  }

  /**
   * Solves on {@code mesh} starting from {@code previous}. Returns empty if a limit is exceeded.
   */
  Optional<IterationResult> solveRefinedMesh(
      IterationResult previous, FormSystem system, Mesh mesh) {
    IterationFactory.SymbolicSystem symbolicSystem =
        iterationFactory.createSymbolicSystem(system, mesh, context.settings.sampler);
    exceededLimit = limits.checkIterationLimits(mesh, symbolicSystem.eliminationTree);
    try {
      return exceededLimit.isPresent()
          ? Optional.empty()
          : Optional.of(
              runIteration(
                  symbolicSystem, IterationFactory.InitialState.fromIterate(previous), previous));
    } catch (OutOfMemoryError _) {
      // The heap may be shared or fragmented. The failed iteration's memory is free again, and
      // earlier results remain valid.
      exceededLimit =
          Optional.of(
              new TerminationReason.MemoryLimit(
                  symbolicSystem.eliminationTree.estimatePeakBytes() / 1e6,
                  Runtime.getRuntime().freeMemory() / 1e6));
      return Optional.empty();
    }
  }

  private IterationResult runIteration(
      IterationFactory.SymbolicSystem symbolicSystem,
      IterationFactory.InitialState initialState,
      @Nullable IterationResult previous) {
    int dimensions = context.system.domain.dimensions();
    IterationResult iterate =
        symbolicSystem.run(
            new IterationFactory.BasisFactory(
                bandwidthController.getAccuracy(),
                bandwidthController::computeBandwidths,
                (featureCount, bandwidth) ->
                    context.settings.generateBasis(
                        dimensions, featureCount, OptionalDouble.of(bandwidth), context.random)),
            initialState,
            previous);
    lastOperationCount = symbolicSystem.eliminationTree.estimateOperationCount();
    operationCount += lastOperationCount;
    amplificationDetected |= iterate.converged && !iterate.conditionEstimate.isWellConditioned();

    listener.accept(
        new Progress(
            ++iterationCount,
            0,
            iterate.sizes.patches(),
            iterate.sizes.features(),
            iterate.validation.relativeResidual,
            iterate.errorEstimate));

    return iterate;
  }

  /** Returns the next mesh for {@code tolerance}, given the last two iterations. */
  MarkingStrategy refineMesh(
      IterationResult latest, IterationResult previous, double tolerance, boolean stalled) {
    try (var _ = Profiler.enter(Phase.REFINEMENT)) {
      bandwidthController.tightenAccuracy(latest);
      double bias =
          latest.equals(previous)
              ? 1
              : Math.max(
                  1,
                  Math.min(
                      MAX_BIAS,
                      Vectors.computeRelativeError(
                          latest.relativeChange, previous.residualErrorEstimate)));
      return new MarkingStrategy(
          latest,
          Math.max(
              MarkingStrategy.TARGET_FRACTION, bias * latest.residualErrorEstimate / tolerance),
          stalled,
          mesh -> latest.waveResolution.coverWaves(mesh, bandwidthController.getAccuracy()));
    }
  }

  /**
   * If an iteration stagnated with features whose bandwidth cannot be predicted, tries smaller and
   * larger bandwidths on the same mesh, and returns the best result.
   */
  IterationResult tuneBandwidth(
      IterationResult iterate, IterationResult previous, double tolerance) {
    if (context.settings.usesSinusoidalFeatures()
        || iterate.errorEstimate <= tolerance
        || iterate.maxResidual < previous.maxResidual / 3
        || lastOperationCount > ResourceLimits.CHEAP_OPERATION_COUNT) {
      return iterate;
    }
    IterationResult narrower = searchBandwidth(iterate, 0.5, previous);
    return narrower.maxResidual < iterate.maxResidual
        ? narrower
        : searchBandwidth(iterate, 2, previous);
  }

  /** Multiplies the bandwidths by {@code step} while that divides the residual by more than 1.5. */
  private IterationResult searchBandwidth(
      IterationResult iterate, double step, IterationResult previous) {
    bandwidthController.scaleBandwidths(step);
    Optional<IterationResult> other =
        solveRefinedMesh(previous, iterate.space.system, iterate.space.mesh)
            .filter(candidate ->
                candidate.validation.relativeResidual < iterate.validation.relativeResidual / 1.5);
    if (other.isPresent()) {
      return searchBandwidth(other.get(), step, previous);
    }
    bandwidthController.scaleBandwidths(1 / step);
    return iterate;
  }
}
