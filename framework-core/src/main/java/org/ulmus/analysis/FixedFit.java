package org.ulmus.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ulmus.adaptivity.FixedFitValidator;
import org.ulmus.assembly.FieldEvaluator;
import org.ulmus.assembly.ResidualEvaluation;
import org.ulmus.compute.Deadline;
import org.ulmus.context.FitResult;
import org.ulmus.context.SolveContext;
import org.ulmus.forms.FormSystem;
import org.ulmus.input.InputException;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.model.ParameterEstimation;
import org.ulmus.model.Report;
import org.ulmus.model.Status;
import org.ulmus.model.TerminationReason;
import org.ulmus.model.solution.Posterior;
import org.ulmus.model.solution.Solution;
import org.ulmus.numerics.TiledRows;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.ConstantFeature;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PiecewiseExpansion;
import org.ulmus.spi.Basis;
import org.ulmus.spi.LeastSquares;

/** A single-patch fit with a given feature count and any solver, to equations and any data. */
public final class FixedFit {

  /** Newton's method stops when a step reduces the residual by less than this fraction. */
  private static final double MIN_RESIDUAL_REDUCTION = 0.1;

  private static final int MAX_STEPS = 25;
  private static final double MIN_STEP_LENGTH = 1.0 / 64;

  private final SolveContext context;
  private final FormSystem system;

  private final Optional<DatasetSplits> data;
  private final BasisOrder basisOrder;
  private final FixedCollocationSet collocation;
  private final long featureSeed;
  private final KernelCache kernels;
  private final FixedFitValidator validator;
  private int solveCount;

  /** The iterate with the smallest residual so far, which a timeout returns. */
  private @Nullable Iterate bestIterate;

  /** The constant offset of each unknown; all 0 until a solve finds one. */
  private double[] offsets;

  /** A solve, with its residual at validation points. */
  private record Iterate(
      LeastSquares result, PiecewiseExpansion solution, ResidualEvaluation validation) {
    Expansion getExpansion() {
      return solution.getPatches().getFirst().expansion();
    }

    double getRelativeResidual() {
      return validation.relativeResidual;
    }
  }

  public FixedFit(SolveContext context, Optional<DatasetSplits> data) {

    this.context = context;
    this.data = data;
    system = context.system;
    offsets = new double[system.unknowns.size()];

    featureSeed = context.random.nextLong();
    basisOrder =
        BasisOrder.createIsotropic(context.settings.getHiddenDim(), system.domain.dimensions());
    collocation = new FixedCollocationSet(context, basisOrder);
    double rowCount =
        collocation.countRows() + data.map(set -> set.getTraining().count()).orElse(0);
    kernels =
        context.selectKernels(
            2
                * rowCount
                * Math.pow((double) basisOrder.getFeatureCount() * system.unknowns.size(), 2));
    validator = new FixedFitValidator(context, basisOrder, kernels, data.isPresent());
  }

  public FitResult run() {
    Deadline deadline = Deadline.getCurrent();
    return deadline
        .tryRun(this::fitAndValidate)
        .orElseGet(() -> {
          TerminationReason timeout = new TerminationReason.Timeout(deadline.getMaxSeconds());
          return bestIterate == null
              ? FitResult.createEmpty(system.problem.region(), system.unknowns, timeout)
              : createResult(bestIterate, timeout);
        });
  }

  private FitResult fitAndValidate() {
    OptionalDouble scale =
        context.settings.requiresScaleSearch()
            ? OptionalDouble.of(findBestScale())
            : OptionalDouble.empty();
    scale.ifPresent(value -> context.settings.tunedValues.put("scale", value));
    Iterate iterate = solveAtScale(scale, data.map(DatasetSplits::getTraining));
    return createResult(
        iterate,
        validator.determineReason(
            iterate.solution(), iterate.validation(), collocation.countRows()));
  }

  private FitResult createResult(Iterate iterate, TerminationReason reason) {
    int interiorPointCount =
        system.equations.isEmpty()
            ? data.map(set -> set.getTraining().count()).orElse(0)
            : collocation.countInteriorPoints();
    return new FitResult(
        new Solution.Linear(
            system.unknowns, iterate.solution(), true, Posterior.find(iterate.result())),
        reason,
        OptionalDouble.empty(),
        OptionalDouble.of(iterate.getRelativeResidual()),
        new Report.Sizes(
            1,
            basisOrder.getFeatureCount(),
            interiorPointCount,
            collocation.countBoundaryPoints(),
            iterate.result().rank()),
        solveCount,
        Optional.empty(),
        ParameterEstimation.NONE);
  }

  private Iterate solveAtScale(OptionalDouble scale, Optional<SampleStream> samples) {
    Basis basis =
        context.settings.generateBasis(
            system.domain.dimensions(),
            basisOrder.getFeatureCount(),
            scale,
            new SplittableRandom(featureSeed));
    Iterate iterate = runNewton(basis, FieldEvaluator.of(system.guess), samples);
    if (Vectors.computeMaxNorm(offsets) > 0) {
      return iterate;
    }
    // The offsets of a solution are known only after a solve.
    ResidualEvaluation validation = iterate.validation();
    offsets =
        IntStream.range(0, offsets.length)
            .mapToDouble(k ->
                OffsetRows.findOffset(
                    validation.means[k], validation.maxima[k] - validation.minima[k]))
            .toArray();
    return Vectors.computeMaxNorm(offsets) > 0
        ? runNewton(basis, FieldEvaluator.of(iterate.solution(), system.unknowns), samples)
        : iterate;
  }

  /** Runs the damped Newton method from {@code initialState}; a linear problem takes one step. */
  private Iterate runNewton(
      Basis basis, FieldEvaluator initialState, Optional<SampleStream> samples) {
    FeatureSpace space =
        FeatureSpace.of(
            system.domain,
            Vectors.computeMaxNorm(offsets) > 0 ? ConstantFeature.include(basis, 1) : basis,
            _ -> 1);
    Iterate best =
        solve(space, initialState, samples)
            .filter(first -> !Double.isNaN(first.getRelativeResidual()))
            .orElseThrow(this::createNonFiniteException);
    for (int step = 1; !system.linear && step < MAX_STEPS; step++) {
      Iterate from = best;
      best =
          solve(space, FieldEvaluator.of(from.solution(), system.unknowns), samples)
              .map(full -> backtrack(from, full))
              .orElse(from);
      if (!(best.getRelativeResidual() < (1 - MIN_RESIDUAL_REDUCTION) * from.getRelativeResidual())
          && (best.equals(from) || best.getRelativeResidual() < Status.MAX_FITTED_RESIDUAL)) {
        break;
      }
    }
    return best;
  }

  /** Backtracks from {@code full} until the residual decreases. Returns {@code from} on failure. */
  private Iterate backtrack(Iterate from, Iterate full) {
    Iterate candidate = full;
    for (double stepLength = 0.5;
        !(candidate.getRelativeResidual() < from.getRelativeResidual());
        stepLength /= 2) {
      if (stepLength < MIN_STEP_LENGTH) {
        return from;
      }
      List<double[]> weights = new ArrayList<>();
      for (double[] startWeights : from.getExpansion().weights()) {
        double[] steppedWeights = startWeights.clone();
        Vectors.subtractScaled(
            steppedWeights,
            stepLength,
            Vectors.subtract(startWeights, full.getExpansion().weights().get(weights.size())));
        weights.add(steppedWeights);
      }
      candidate = createIterate(full.result(), new Expansion(from.getExpansion().space(), weights));
    }
    return candidate;
  }

  /** Returns empty if the solver's result is not finite. */
  private Optional<Iterate> solve(
      FeatureSpace space, FieldEvaluator state, Optional<SampleStream> samples) {
    FixedFitAssembly assembly = new FixedFitAssembly(kernels, space, system, state, offsets);
    List<TiledRows.Block> blocks =
        collocation.createBlocks(assembly, data.map(DatasetSplits::weight));
    samples.ifPresent(training ->
        blocks.addAll(assembly.createDataBlocks(training, data.orElseThrow().weight())));
    solveCount++;
    return context
        .settings
        .solve(
            kernels.getDevice(),
            assembly.createRows(blocks, collocation.createPenaltyBlocks(assembly)))
        .map(result -> createIterate(result, assembly.createExpansion(result.weights())));
  }

  private Iterate createIterate(LeastSquares result, Expansion expansion) {
    PiecewiseExpansion solution = PiecewiseExpansion.of(system.problem.region(), expansion);
    Iterate iterate = new Iterate(result, solution, validator.evaluateResidual(solution));
    if (iterate.getRelativeResidual()
        < (bestIterate == null ? Double.POSITIVE_INFINITY : bestIterate.getRelativeResidual())) {
      bestIterate = iterate;
    }
    return iterate;
  }

  private InputException createNonFiniteException() {
    collocation.requireDefined();
    return context.createNonFiniteException();
  }

  /** Minimizes the residual plus, if there are data, their validation error. */
  private double findBestScale() {
    Optional<ValidationSplit> split =
        data.map(set ->
            ValidationSplit.create(
                set, ScaleSearch.SAMPLES_PER_FEATURE * basisOrder.getFeatureCount()));
    return ScaleSearch.findBestScale(
        basisOrder,
        Double.POSITIVE_INFINITY,
        scale -> {
          Iterate iterate =
              solveAtScale(OptionalDouble.of(scale), split.map(ValidationSplit::training));
          Solution solution =
              new Solution.Linear(system.unknowns, iterate.solution(), false, Optional.empty());
          return iterate.getRelativeResidual()
              + split
                  .map(samples -> samples.computeError(kernels.getDevice(), solution))
                  .orElse(0.0);
        });
  }
}
