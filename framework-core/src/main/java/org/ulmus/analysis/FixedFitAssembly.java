package org.ulmus.analysis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.ulmus.assembly.FieldEvaluator;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Matrix;
import org.ulmus.expr.Expr;
import org.ulmus.forms.Form;
import org.ulmus.forms.FormSystem;
import org.ulmus.forms.LinearizedConstraint;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.Face;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.TiledRows;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureCalculus;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PointBatch;
import org.ulmus.space.PointProgram;
import org.ulmus.space.PointProgram.Result;
import org.ulmus.spi.Rows;

/**
 * Assembles a fixed-size fit as streamed rows [A | Y]. Each unknown has its own column block over
 * the same features, except in a regression, whose outputs share one block and have one column of Y
 * each.
 */
final class FixedFitAssembly {
  private final KernelCache kernels;
  private final Expansion features;
  private final FeatureCalculus calculus;
  private final FormSystem system;
  private final FieldEvaluator state;
  private final boolean regression;
  private final double[] interceptWeights;

  /**
   * Creates an assembly whose nonlinear forms are linearized about {@code state}.
   *
   * @param interceptWeights for each unknown, the weight of the last feature that represents its
   *     offset; all 0 unless that feature is constant
   */
  FixedFitAssembly(
      KernelCache kernels,
      FeatureSpace space,
      FormSystem system,
      FieldEvaluator state,
      double[] interceptWeights) {
    this.interceptWeights = interceptWeights;
    this.kernels = kernels;
    this.system = system;
    this.state = state;
    features = new Expansion(space, PointProgram.NO_WEIGHTS);
    calculus = new FeatureCalculus(space);
    regression = system.constraints.isEmpty();
  }

  private int getFeatureCount() {
    return features.space().getFeatureCount();
  }

  private int getColumnBlockCount() {
    return regression ? 1 : system.unknowns.size();
  }

  private int getTargetCount() {
    return regression ? system.unknowns.size() : 1;
  }

  Rows createRows(List<TiledRows.Block> blocks, List<TiledRows.Block> penalty) {
    Rows rows =
        new TiledRows(getFeatureCount() * getColumnBlockCount(), getTargetCount(), blocks, penalty);
    if (Vectors.computeMaxNorm(interceptWeights) == 0) {
      return rows;
    }
    double[][] offsetWeights = new double[rows.features()][rows.targets()];
    for (int k = 0; k < interceptWeights.length; k++) {
      offsetWeights[(regression ? 1 : k + 1) * getFeatureCount() - 1][regression ? k : 0] =
          interceptWeights[k];
    }
    return new OffsetRows(rows, offsetWeights);
  }

  /** Returns the expansion of a solver's weights: one function per unknown and target. */
  Expansion createExpansion(double[][] solvedWeights) {
    List<double[]> weights = new ArrayList<>();
    for (double[] column : Arrays2D.transpose(solvedWeights)) {
      for (int blockIndex = 0; blockIndex < getColumnBlockCount(); blockIndex++) {
        weights.add(
            Arrays.copyOfRange(
                column, blockIndex * getFeatureCount(), (blockIndex + 1) * getFeatureCount()));
      }
    }
    for (int k = 0; k < interceptWeights.length; k++) {
      weights.get(k)[getFeatureCount() - 1] += interceptWeights[k];
    }
    return new Expansion(features.space(), weights);
  }

  /** Returns a form's entry in each unknown's columns. */
  private List<Expr> createEntries(Form form, double factor) {
    List<Expr> entries =
        system.unknowns.stream()
            .map(unknown -> applyOperator(form.coefficients, calculus, unknown, factor))
            .toList();
    return regression ? List.of(entries.stream().reduce(Expr.ZERO, Expr::plus)) : entries;
  }

  /** Returns the rows of an equation or condition, each multiplied by a factor. */
  TiledRows.Block createWeightedBlock(ConstraintPoints collocation, double factor) {
    return createBlock(collocation, factor, entry -> entry);
  }

  /** Returns rows that equate a form on the lower and upper faces of an axis. */
  TiledRows.Block createPeriodicBlock(ConstraintPoints collocation, double factor) {
    Face face = collocation.constraint().surfaces.getFirst().getFace().orElseThrow();
    Expr x = system.domain.coordinates().get(face.getNormalAxis());
    Expr opposite = x.plus(system.domain.axis(face.getNormalAxis()).width());
    return createBlock(
        collocation, factor, entry -> entry.minus(entry.substitute(Map.of(x, opposite))));
  }

  private TiledRows.Block createBlock(
      ConstraintPoints collocation, double factor, UnaryOperator<Expr> transform) {
    Form form = collocation.constraint().form;
    List<Result> results =
        new ArrayList<>(
            createEntries(form, factor).stream().map(transform).map(Result::perFeature).toList());
    results.addAll(
        Collections.nCopies(getTargetCount(), Result.perPoint(form.source.times(factor))));
    return new PointBlock(
        collocation.countPoints(),
        results,
        collocation::generatePoints,
        (points, _) -> linearize(form, points));
  }

  private void linearize(Form form, PointBatch points) {
    if (!form.linear) {
      List<Expr> fields = List.copyOf(form.coefficients.keySet());
      points.bindValues(fields, state.evaluate(kernels, fields, points, 0));
    }
  }

  /** Returns the rows that fit the outputs to {@code samples}. */
  List<TiledRows.Block> createDataBlocks(SampleStream samples, double precision) {
    double factor = Math.sqrt(precision);
    Expr feature = calculus.differentiate(List.of()).times(factor);
    List<TiledRows.Block> blocks = new ArrayList<>();
    for (int blockIndex = 0; blockIndex < getColumnBlockCount(); blockIndex++) {
      List<Result> results =
          new ArrayList<>(Collections.nCopies(getColumnBlockCount(), Result.perFeature(Expr.ZERO)));
      results.set(blockIndex, Result.perFeature(feature));
      int outputIndex = system.domain.dimensions() + blockIndex;
      blocks.add(
          new PointBlock(
              samples.count(),
              results,
              samples.source(),
              (points, rows) -> {
                double[] values = new double[rows.rows() * getTargetCount()];
                for (int i = 0; i < rows.rows(); i++) {
                  double[] sample = points.getPoints()[i];
                  for (int k = 0; k < getTargetCount(); k++) {
                    values[i + k * rows.rows()] = factor * sample[outputIndex + k];
                  }
                }
                rows.columnRange(getFeatureCount() * getColumnBlockCount(), getTargetCount())
                    .upload(values);
              }));
    }
    return blocks;
  }

  /** Prepares a tile of rows before a kernel writes it. */
  private interface Preparation {
    void apply(PointBatch points, Matrix rows);
  }

  /** A row for each point, whose results fill the columns from the left. */
  private final class PointBlock implements TiledRows.Block {
    private final int count;
    private final List<Result> results;
    private final Supplier<Supplier<double[]>> points;
    private final Preparation preparation;

    PointBlock(
        int count,
        List<Result> results,
        Supplier<Supplier<double[]>> points,
        Preparation preparation) {
      this.count = count;
      this.results = results;
      this.points = points;
      this.preparation = preparation;
    }

    @Override
    public int getRowCount() {
      return count;
    }

    @Override
    public TiledRows.Cursor openCursor(Device device) {
      Supplier<double[]> source = points.get();
      PointProgram program = new PointProgram(device, features.space(), results);

      return rows -> {
        try (var _ = Profiler.enter(Phase.ASSEMBLY)) {
          List<Matrix> outputs = new ArrayList<>();
          int column = 0;
          for (Result result : results) {
            int columnCount = result.extent() == Extent.ELEMENT ? getFeatureCount() : 1;
            outputs.add(rows.columnRange(column, columnCount));
            column += columnCount;
          }
          double[][] tilePoints = new double[rows.rows()][];
          Arrays.setAll(tilePoints, i -> source.get());
          PointBatch batch = new PointBatch(system.domain, tilePoints);
          preparation.apply(batch, rows);
          program.run(features, batch, outputs);
        }
      };
    }
  }

  /** Returns the factor that makes a form's rows, on average, as large as those of u = value. */
  double computeBalancingFactor(LinearizedConstraint constraint) {
    PointBatch points =
        new PointBatch(
            system.domain,
            constraint.surfaces.stream()
                .flatMap(part ->
                    Arrays.stream(
                        part.samplePoints(StandardSampler.SOBOL, 8, new SplittableRandom(0))))
                .toArray(double[][]::new));
    linearize(constraint.form, points);
    Expr feature = calculus.differentiate(List.of());
    Expr squaredNorm =
        createEntries(constraint.form, 1).stream()
            .map(entry -> entry.times(entry))
            .reduce(Expr.ZERO, Expr::plus);
    double[][] squares =
        new PointProgram(
                kernels.getDevice(),
                features.space(),
                List.of(Result.sum(feature.times(feature)), Result.sum(squaredNorm)))
            .evaluateColumns(features, points);
    double factor = Math.sqrt(Vectors.computeRms(squares[0]) / Vectors.computeRms(squares[1]));
    return factor > 0 && Double.isFinite(factor) ? factor : 1;
  }

  /** Returns an operator's terms in one unknown applied to a feature, times a factor. */
  private static Expr applyOperator(
      Map<Expr, Expr> coefficients, FeatureCalculus calculus, String unknown, double factor) {
    Map<List<String>, Expr> operator = new LinkedHashMap<>();
    coefficients.forEach((field, coefficient) -> {
      if (field.name().equals(unknown)) {
        operator.put(field.derivativeAxes(), coefficient.times(factor));
      }
    });
    return calculus.applyOperator(operator);
  }
}
