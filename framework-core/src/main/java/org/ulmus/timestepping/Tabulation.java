package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.compute.Transpose;
import org.ulmus.forms.Derivative;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PointProgram;

/**
 * The values of a mesh's features and their derivatives at the points of a collocation set, shared
 * by time steps.
 */
final class Tabulation implements AutoCloseable {
  final CollocationSet collocation;
  private final Device device;

  /** Per patch: one row per block, spatial derivative and point, and one column per feature. */
  private final Matrix[] tables;

  /** The first row index of each block and field. */
  private final int[][] rowOffsets;

  Tabulation(KernelCache kernels, CollocationSet collocation, List<FeatureSpace> spaces) {
    this.collocation = collocation;
    device = kernels.getDevice();
    tables = new Matrix[spaces.size()];
    rowOffsets = new int[collocation.blocks.size()][];
    device.forEach(tables.length, p -> tabulatePatch(kernels, p, spaces.get(p)));
  }

  private void tabulatePatch(KernelCache kernels, int patch, FeatureSpace space) {
    List<Integer> blockIndices = collocation.blockIndicesByPatch.get(patch);
    tables[patch] =
        device.allocate(
            blockIndices.stream()
                .map(collocation.blocks::get)
                .mapToInt(block ->
                    block.points().getPointCount() * block.group().spatialDerivatives.size())
                .sum(),
            space.getFeatureCount());
    int row = 0;
    for (int s : blockIndices) {
      CollocationSet.CollocationBlock block = collocation.blocks.get(s);
      List<List<String>> derivatives = block.group().spatialDerivatives;
      int pointCount = block.points().getPointCount();
      int rowOffset = row;
      rowOffsets[s] =
          block.group().derivatives.stream()
              .mapToInt(
                  field -> rowOffset + pointCount * derivatives.indexOf(field.getSpatialAxes()))
              .toArray();
      kernels
          .getOrCompile(
              derivatives,
              space,
              calculus ->
                  derivatives.stream()
                      .map(axes -> PointProgram.Result.perFeature(calculus.differentiate(axes)))
                      .toList())
          .run(
              new Expansion(space, PointProgram.NO_WEIGHTS),
              block.points(),
              IntStream.range(0, derivatives.size())
                  .mapToObj(d -> tables[patch].rowRange(rowOffset + d * pointCount, pointCount))
                  .toList());
      row += pointCount * derivatives.size();
    }
  }

  /** Returns a view of a patch's features at its interior points. */
  Matrix getInteriorFeatures(int patch) {
    return tables[patch].rowRange(0, collocation.getInteriorBlock(patch).points().getPointCount());
  }

  /**
   * Returns a step's fields, indexed by block, field and point in the order of {@link
   * CollocationSet#extendInTime}.
   */
  double[][][] evaluateFields(Step step, RungeKuttaScheme.IntegrationMatrices matrices) {
    int timeCount = matrices.times.length;
    double[][][] fields = new double[collocation.blocks.size()][][];
    device.forEach(
        tables.length,
        p -> {
          List<double[]> functions = new ArrayList<>();
          int[] functionOffsets = new int[step.orders.length];
          for (int k = 0; k < functionOffsets.length; k++) {
            functionOffsets[k] = functions.size();
            for (int order = 0; order <= step.orders[k]; order++) {
              for (int i = 0; i < timeCount; i++) {
                functions.add(
                    Vectors.scale(
                        step.computeDerivativeWeights(p, k, order, matrices, i),
                        Math.pow(step.size, -order)));
              }
            }
          }
          double[] values = evaluateFunctions(tables[p], functions);
          for (int s : collocation.blockIndicesByPatch.get(p)) {
            CollocationSet.CollocationBlock block = collocation.blocks.get(s);
            fields[s] =
                new double[rowOffsets[s].length][block.points().getPointCount() * timeCount];
            for (int j = 0; j < fields[s].length; j++) {
              Derivative field = block.group().derivatives.get(j);
              int function =
                  functionOffsets[field.functionIndex()] + timeCount * field.getTimeOrder();
              for (int i = 0; i < block.points().getPointCount(); i++) {
                System.arraycopy(
                    values,
                    (rowOffsets[s][j] + i) * functions.size() + function,
                    fields[s][j],
                    i * timeCount,
                    timeCount);
              }
            }
          }
        });
    return fields;
  }

  /** Returns a step's values at its stages, indexed by patch, unknown and interior point. */
  double[][][] computeStageValues(Step step) {
    int stageCount = step.scheme.stageCount;
    double[][][] stageValues = new double[tables.length][step.orders.length][];
    for (int p = 0; p < stageValues.length; p++) {
      List<double[]> weights = step.computeValueWeights(p, step.scheme.atStages);
      for (int k = 0; k < step.orders.length; k++) {
        stageValues[p][k] =
            evaluateFunctions(
                getInteriorFeatures(p), weights.subList(k * stageCount, (k + 1) * stageCount));
      }
    }
    return stageValues;
  }

  /** Returns, by patch and unknown, the root mean square of a step at its stages. */
  double[][] computeRmsValues(Step step) {
    double[][][] stageValues = computeStageValues(step);
    double[][] rmsValues = new double[tables.length][step.orders.length];
    for (int p = 0; p < rmsValues.length; p++) {
      for (int k = 0; k < step.orders.length; k++) {
        rmsValues[p][k] = Vectors.computeRms(stageValues[p][k]);
      }
    }
    return rmsValues;
  }

  /**
   * Returns each unknown's largest weighted RMS value over the patches; 0 for an algebraic unknown,
   * whose errors do not propagate.
   */
  double[] computeMaxRmsValues(Step step, double[] patchWeights) {
    double[][] rmsValues = Arrays2D.transpose(computeRmsValues(step));
    double[] maxima = new double[rmsValues.length];
    Arrays.setAll(
        maxima,
        k ->
            step.orders[k] == 0
                ? 0
                : Vectors.computeMaxNorm(Vectors.multiplyElementwise(rmsValues[k], patchWeights)));
    return maxima;
  }

  /**
   * Returns the value of each function at each row of {@code features}. The function index varies
   * fastest.
   */
  double[] evaluateFunctions(Matrix features, List<double[]> functions) {
    try (Matrix weights = device.upload(functions.toArray(double[][]::new));
        Matrix values = device.allocate(functions.size(), features.rows())) {
      device.gemm(1, weights, Transpose.NO, features, Transpose.YES, 0, values);
      return values.download();
    }
  }

  @Override
  public void close() {
    Arrays.stream(tables).forEach(Matrix::close);
  }
}
