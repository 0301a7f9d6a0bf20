package org.ulmus.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import org.ulmus.assembly.FieldEvaluator;
import org.ulmus.compute.Deadline;
import org.ulmus.context.FitResult;
import org.ulmus.context.ResolvedSettings;
import org.ulmus.context.SolveContext;
import org.ulmus.forms.FormSystem;
import org.ulmus.geometry.regions.Region;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.model.ParameterEstimation;
import org.ulmus.model.Report;
import org.ulmus.model.TerminationReason;
import org.ulmus.model.solution.Posterior;
import org.ulmus.model.solution.Solution;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.TiledRows;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.ConstantFeature;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PiecewiseExpansion;
import org.ulmus.spi.Basis;
import org.ulmus.spi.LeastSquares;

/**
 * Fits data alone, with the feature count, scale and regularization either given or selected from
 * the data.
 */
public final class Regression {
  /** The value of the constant feature: large, so that the intercept is almost unregularized. */
  private static final double INTERCEPT = 1e4;

  private final SolveContext context;
  private final ResolvedSettings settings;
  private final DatasetSplits data;
  private int solveCount;
  private @Nullable BasisSearch search;

  public Regression(SolveContext context, DatasetSplits data) {
    this.context = context;
    this.data = data;
    settings = context.settings;
  }

  /**
   * Returns the fit or, after a timeout, the best candidate of the search, which is fitted to a
   * subsample.
   */
  public FitResult run() {
    Deadline deadline = Deadline.getCurrent();
    return deadline
        .tryRun(this::selectAndFit)
        .orElseGet(() ->
            createResult(
                Optional.ofNullable(search)
                    .flatMap(BasisSearch::findBestFit)
                    .orElseGet(this::createZeroFit),
                new TerminationReason.Timeout(deadline.getMaxSeconds())));
  }

  private FitResult selectAndFit() {
    long featureSeed = context.random.nextLong();
    ValidationSplit split = ValidationSplit.create(data, BasisSearch.computeSampleCount(settings));
    double[] offsets = computeOffsets(split.subsample());
    search =
        new BasisSearch(
            context, split, featureSeed, (basis, samples) -> fitBasis(basis, samples, offsets));
    RegressionFit fit = fitBasis(search.selectBasis(), data.getTraining(), offsets);
    if (!settings.tunesRegularization()
        && data.getTraining().isOvershotBy(context.getSelectedDevice().device(), fit.solution())) {
      // No score detects this.
      settings.notes.add(
          "Between the samples, the fit exceeds 100 times the range of a target. Regularize it with"
              + " the solver ridge and ridge_lambda auto.");
    }
    return createResult(fit, new TerminationReason.FixedSize());
  }

  private RegressionFit createZeroFit() {
    Basis constant =
        new Basis(Basis.parameter(0), data.inputs().dimensions(), new double[][] {{1}});
    LeastSquares zero = new LeastSquares(new double[1][data.outputs().size()]);
    return new RegressionFit(
        zero,
        createSolution(constant, List.of(Arrays2D.transpose(zero.weights())), zero),
        constant,
        0);
  }

  private Solution createSolution(Basis basis, List<double[]> weights, LeastSquares result) {
    Expansion expansion = new Expansion(FeatureSpace.of(data.inputs(), basis, _ -> 1), weights);
    return new Solution.Linear(
        data.outputs(),
        PiecewiseExpansion.of(Region.of(data.inputs()), expansion),
        false,
        Posterior.find(result));
  }

  private double[] computeOffsets(SampleStream samples) {
    return Arrays.stream(Arrays2D.transpose(samples.toList().toArray(double[][]::new)))
        .skip(data.inputs().dimensions())
        .map(column -> Arrays.stream(column).summaryStatistics())
        .mapToDouble(output ->
            settings.tunesRegularization()
                ? output.getAverage()
                : OffsetRows.findOffset(output.getAverage(), output.getMax() - output.getMin()))
        .toArray();
  }

  private RegressionFit fitBasis(Basis basis, SampleStream samples, double[] offsets) {
    FormSystem system = context.system;
    double intercept = settings.tunesRegularization() ? INTERCEPT : 1;
    Basis fittedBasis =
        settings.tunesRegularization() || Vectors.computeMaxNorm(offsets) > 0
            ? ConstantFeature.include(basis, intercept)
            : basis;
    KernelCache kernels =
        context.selectKernels(2.0 * samples.count() * basis.width() * basis.width());
    FixedFitAssembly assembly =
        new FixedFitAssembly(
            kernels,
            FeatureSpace.of(system.domain, fittedBasis, _ -> 1),
            system,
            FieldEvaluator.of(system.guess),
            Vectors.scale(offsets, 1 / intercept));
    List<TiledRows.Block> penalty =
        new FixedCollocationSet(
                context, BasisOrder.createIsotropic(basis.width(), basis.dimensions()))
            .createPenaltyBlocks(assembly);
    solveCount++;
    LeastSquares result =
        settings
            .solve(
                kernels.getDevice(),
                assembly.createRows(createDataBlocks(assembly, samples, basis.width()), penalty))
            .orElseThrow(context::createNonFiniteException);
    return new RegressionFit(
        result,
        createSolution(fittedBasis, assembly.createExpansion(result.weights()).weights(), result),
        basis,
        samples.count());
  }

  /**
   * With fewer distinct inputs than features, replicates make the rows rank-deficient and
   * inconsistent, and an unregularized solver amplifies its rounding errors by their scatter. Their
   * weighted means have the same least-squares solution and are consistent. The selection of λ
   * needs the scatter, so it gets the original rows.
   */
  private List<TiledRows.Block> createDataBlocks(
      FixedFitAssembly assembly, SampleStream samples, int featureCount) {
    Optional<Replicates> replicates =
        settings.tunesRegularization()
            ? Optional.empty()
            : Replicates.find(samples, data.inputs().dimensions(), featureCount);
    if (replicates.isEmpty()) {
      return assembly.createDataBlocks(samples, data.weight());
    }
    List<TiledRows.Block> blocks = new ArrayList<>();
    replicates
        .get()
        .getMeanRowsByCount()
        .forEach((count, rows) ->
            blocks.addAll(assembly.createDataBlocks(SampleStream.of(rows), count * data.weight())));
    return blocks;
  }

  private FitResult createResult(RegressionFit fit, TerminationReason reason) {
    List<Double> lambdas =
        fit.result().tuning().map(LeastSquares.Tuning::lambdas).orElse(List.of());
    for (int k = 0; k < lambdas.size(); k++) {
      settings.tunedValues.put("lambda for " + data.outputs().get(k), lambdas.get(k));
    }
    return new FitResult(
        fit.solution(),
        reason,
        OptionalDouble.empty(),
        OptionalDouble.empty(),
        new Report.Sizes(1, fit.basis().width(), fit.sampleCount(), 0, fit.result().rank()),
        solveCount,
        Optional.empty(),
        ParameterEstimation.NONE);
  }
}
