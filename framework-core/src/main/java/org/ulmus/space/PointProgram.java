package org.ulmus.space;

import java.util.ArrayList;
import java.util.List;
import org.ulmus.compute.Cancellation;
import org.ulmus.compute.Device;
import org.ulmus.compute.Extent;
import org.ulmus.compute.Kernel;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Program;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;

/**
 * Evaluates expressions on a device, over a grid of points by features. The expressions may use
 * features from {@link FeatureCalculus}, {@link #createWeightSymbol}, and the symbols of a {@link
 * PointBatch}. A program is compiled once, and is valid for every space with the same feature
 * formula.
 */
public final class PointProgram {
  /** No weights. */
  public static final List<double[]> NO_WEIGHTS = List.of();

  /** The number of entries computed between cancellation checks. */
  private static final int MAX_BATCH_ENTRIES = 1 << 24;

  private static final String WEIGHT_PREFIX = "$weight";

  /**
   * One output of a program.
   *
   * @param extent whether there is a value per point and feature, or per point
   * @param summed whether the value for a point is the sum over the features
   */
  public record Result(Expr expr, Extent extent, boolean summed) {
    /** A matrix, with a row for each point and a column for each feature. */
    public static Result perFeature(Expr expr) {
      return new Result(expr, Extent.ELEMENT, false);
    }

    /** A column: the sum over the features. */
    public static Result sum(Expr expr) {
      return new Result(expr, Extent.PER_ROW, true);
    }

    /** A column whose expression does not depend on the features. */
    public static Result perPoint(Expr expr) {
      return new Result(expr, Extent.PER_ROW, false);
    }
  }

  private final Device device;
  private final int resultCount;
  private final List<Expr> pointSymbols = new ArrayList<>();

  /**
   * The indices of the basis parameters, weight arrays and transform entries that the results use.
   */
  private final List<Integer> parameterIndices = new ArrayList<>();

  private final List<Integer> weightIndices = new ArrayList<>();
  private final List<Integer> transformIndices = new ArrayList<>();
  private final Kernel kernel;

  /**
   * Compiles {@code results} for all spaces with the formula and coordinates of {@code prototype}.
   */
  public PointProgram(Device device, FeatureSpace prototype, List<Result> results) {
    this.device = device;
    resultCount = results.size();
    List<Expr> parameterSymbols = prototype.basis().parameterSymbols();
    List<Expr> transformSymbols = prototype.getTransformSymbols();
    for (Expr leaf : Expr.nodes(results.stream().map(Result::expr).toList())) {
      if (leaf.op().arity() > 0 || leaf.isConstant()) {
        continue;
      }
      if (parameterSymbols.contains(leaf)) {
        parameterIndices.add(parameterSymbols.indexOf(leaf));
      } else if (transformSymbols.contains(leaf)) {
        transformIndices.add(transformSymbols.indexOf(leaf));
      } else if (leaf.op() == Op.VARIABLE && leaf.name().startsWith(WEIGHT_PREFIX)) {
        weightIndices.add(Integer.valueOf(leaf.name().substring(WEIGHT_PREFIX.length())));
      } else {
        pointSymbols.add(leaf);
      }
    }
    Program.Builder program =
        Program.builder()
            .inputs(pointSymbols, Extent.PER_ROW)
            .inputs(
                parameterIndices.stream().map(parameterSymbols::get).toList(), Extent.PER_COLUMN)
            .inputs(
                weightIndices.stream().map(PointProgram::createWeightSymbol).toList(),
                Extent.PER_COLUMN)
            .inputs(transformIndices.stream().map(transformSymbols::get).toList(), Extent.SCALAR);
    for (Result result : results) {
      if (result.summed()) {
        program.sum(result.expr(), result.extent());
      } else {
        program.output(result.expr(), result.extent());
      }
    }
    kernel = device.compile(program.build());
  }

  /** Returns the symbol of a feature's weight in the expansion's weight array {@code index}. */
  public static Expr createWeightSymbol(int index) {
    return Expr.variable(WEIGHT_PREFIX + index);
  }

  /** Writes each result to its matrix, which has a row for each point. */
  public void run(Expansion expansion, PointBatch points, List<Matrix> outputs) {
    Cancellation.check();
    FeatureSpace space = expansion.space();
    int pointCount = points.getPointCount();
    int featureCount = space.getFeatureCount();
    double[] pointInputs = new double[pointCount * pointSymbols.size()];
    for (int j = 0; j < pointSymbols.size(); j++) {
      System.arraycopy(
          points.getValues(pointSymbols.get(j)), 0, pointInputs, j * pointCount, pointCount);
    }
    int featureInputCount = parameterIndices.size() + weightIndices.size();
    double[] featureInputs = new double[featureCount * featureInputCount + transformIndices.size()];
    for (int k = 0; k < featureInputCount; k++) {
      double[] values =
          k < parameterIndices.size()
              ? space.basis().values(parameterIndices.get(k))
              : expansion.weights().get(weightIndices.get(k - parameterIndices.size()));
      System.arraycopy(values, 0, featureInputs, k * featureCount, featureCount);
    }
    for (int k = 0; k < transformIndices.size(); k++) {
      featureInputs[featureCount * featureInputCount + k] =
          space.getTransformValue(transformIndices.get(k));
    }
    try (Matrix columns = device.allocate(pointCount, pointSymbols.size());
        Matrix row = device.allocate(1, featureInputs.length)) {
      columns.upload(pointInputs);
      row.upload(featureInputs);
      List<Matrix> inputs = new ArrayList<>();
      for (int j = 0; j < pointSymbols.size(); j++) {
        inputs.add(columns.column(j));
      }
      for (int k = 0; k < featureInputCount; k++) {
        inputs.add(row.columnRange(k * featureCount, featureCount));
      }
      for (int k = 0; k < transformIndices.size(); k++) {
        inputs.add(row.column(featureCount * featureInputCount + k));
      }
      kernel.run(inputs, outputs);
    }
  }

  /** Returns the values of each result, all of which must be columns, at any number of points. */
  public double[][] evaluateColumns(Expansion expansion, PointBatch points) {
    double[][] columns = new double[resultCount][points.getPointCount()];
    int featureCount = expansion.space().getFeatureCount();
    int batchSize =
        points.getPointCount() < 1024
            ? 1024
            : Math.max(
                device.tileRows(featureCount), Math.min(MAX_BATCH_ENTRIES / featureCount, 1 << 16));
    for (int first = 0; first < points.getPointCount(); first += batchSize) {
      int pointCount = Math.min(batchSize, points.getPointCount() - first);
      try (Matrix values = device.allocate(pointCount, resultCount)) {
        List<Matrix> outputs = new ArrayList<>();
        for (int k = 0; k < resultCount; k++) {
          outputs.add(values.column(k));
        }
        run(expansion, points.getRange(first, pointCount), outputs);
        double[] flat = values.download();
        for (int k = 0; k < resultCount; k++) {
          System.arraycopy(flat, k * pointCount, columns[k], first, pointCount);
        }
      }
    }
    return columns;
  }
}
