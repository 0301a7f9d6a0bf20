package org.ulmus.timestepping;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.FormEvaluator;
import org.ulmus.assembly.FormValues;
import org.ulmus.assembly.TrialSpace;
import org.ulmus.compute.Matrix;
import org.ulmus.expr.Expr;
import org.ulmus.forms.Derivative;
import org.ulmus.forms.FormGroup;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureCalculus;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PointBatch;
import org.ulmus.space.PointProgram;

/**
 * The trial space of one time step: a feature expansion of the stage derivative for each patch,
 * unknown and stage.
 */
final class StageSpace implements TrialSpace {
  /** A typical Runge-Kutta node, as a fraction of the step. */
  private static final double TYPICAL_NODE = 0.5;

  final double[] scales;
  private final SpatialDiscretization discretization;
  private final Step step;

  StageSpace(SpatialDiscretization discretization, Step step, double[] scales) {
    this.discretization = discretization;
    this.step = step;
    this.scales = scales;
  }

  @Override
  public KernelCache getKernels() {
    return discretization.kernels;
  }

  @Override
  public Expansion getFeatures(int patch) {
    return new Expansion(discretization.patchBases.get(patch).getSpace(), PointProgram.NO_WEIGHTS);
  }

  @Override
  public int getColumnCount(int patch) {
    return discretization.patchBases.get(patch).getSpace().getFeatureCount()
        * scales.length
        * step.scheme.stageCount;
  }

  @Override
  public double[] computeFieldScales(int patch, FormGroup group) {
    double[] fieldScales = new double[group.derivatives.size()];
    for (int j = 0; j < fieldScales.length; j++) {
      Derivative field = group.derivatives.get(j);
      int order = field.getTimeOrder();
      fieldScales[j] =
          Math.abs(computeDerivativeUnit(field.functionIndex(), order))
              * Math.pow(TYPICAL_NODE, step.orders[field.functionIndex()] - order)
              * TrialSpace.computeDerivativeScale(
                  field.axes(),
                  discretization.mesh.getCell(patch).box,
                  discretization.patchBases.get(patch).bandwidths);
    }
    return fieldScales;
  }

  private double computeDerivativeUnit(int unknown, int order) {
    return scales[unknown] / Math.pow(step.size, order);
  }

  /**
   * Returns the symbol for the coefficient of one stage derivative in a time derivative at a row's
   * stage.
   */
  private static Expr createCoefficientSymbol(int unknown, int order, int stage) {
    return Expr.variable("$gain" + unknown + "," + order + "," + stage);
  }

  @Override
  public void writeRows(
      CollocationSet.CollocationBlock block,
      List<FormValues> formValues,
      double[][] weights,
      int firstPointIndex,
      Matrix rows) {
    int stageCount = step.scheme.stageCount;
    new FormEvaluator(block.group()).bindCoefficients(block.points(), formValues, weights);
    PointBatch points = block.points().getRange(firstPointIndex, rows.rows() / formValues.size());
    for (int k = 0; k < scales.length; k++) {
      for (int order = 0; order <= step.orders[k]; order++) {
        double[][] tableau = step.scheme.atStages.stageWeights[step.orders[k] - order];
        double unit = computeDerivativeUnit(k, order);
        double[][] stageCoefficients = new double[stageCount][points.getPointCount()];
        for (int j = 0; j < stageCount; j++) {
          for (int i = 0; i < points.getPointCount(); i++) {
            stageCoefficients[j][i] = unit * tableau[(firstPointIndex + i) % stageCount][j];
          }
        }
        points.bindValues(
            discretization.stageCoefficientSymbols.get(k).get(order), stageCoefficients);
      }
    }
    new FormEvaluator(block.group())
        .writeRows(
            discretization.kernels,
            List.of("stages", stageCount),
            getFeatures(block.patch()),
            points,
            rows,
            this::computeEntries);
  }

  /**
   * Returns the symbols of the stage coefficients, indexed by unknown, derivative order and stage.
   */
  static List<List<List<Expr>>> createCoefficientSymbols(int[] orders, int stageCount) {
    return IntStream.range(0, orders.length)
        .mapToObj(k ->
            IntStream.rangeClosed(0, orders[k])
                .mapToObj(order ->
                    IntStream.range(0, stageCount)
                        .mapToObj(j -> createCoefficientSymbol(k, order, j))
                        .toList())
                .toList())
        .toList();
  }

  private List<Expr> computeEntries(
      FeatureCalculus calculus, int unknown, Map<Derivative, Expr> operator) {
    Expr[] entries = new Expr[step.scheme.stageCount];
    Arrays.fill(entries, Expr.ZERO);
    for (int order = 0; order <= step.orders[unknown]; order++) {
      Map<List<String>, Expr> spatialOperator = new LinkedHashMap<>();
      for (Map.Entry<Derivative, Expr> term : operator.entrySet()) {
        if (term.getKey().getTimeOrder() == order) {
          spatialOperator.put(term.getKey().getSpatialAxes(), term.getValue());
        }
      }
      Expr applied = calculus.applyOperator(spatialOperator);
      for (int j = 0; j < entries.length; j++) {
        entries[j] = entries[j].plus(applied.times(createCoefficientSymbol(unknown, order, j)));
      }
    }
    return List.of(entries);
  }
}
