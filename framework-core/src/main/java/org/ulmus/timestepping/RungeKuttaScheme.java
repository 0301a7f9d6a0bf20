package org.ulmus.timestepping;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.integration.gauss.GaussIntegrator;
import org.apache.commons.math3.analysis.integration.gauss.GaussIntegratorFactory;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.DecompositionSolver;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.util.CombinatoricsUtils;
import org.ulmus.numerics.Chebyshev;
import org.ulmus.numerics.Vectors;
import org.ulmus.spi.Coefficients;

/**
 * A Runge-Kutta method for equations of any order m in time. The unknowns are the stage
 * derivatives, the m-th derivative at each stage. Lower derivatives follow from the tableau, so A
 * is never inverted. Time is normalized to [0, 1] across a step.
 */
final class RungeKuttaScheme {
  /** The matrices that integrate stage derivatives to lower derivatives at given times. */
  static final class IntegrationMatrices {
    final double[] times;

    /** The weights of the stage derivatives, indexed by integration count, time and stage. */
    final double[][][] stageWeights;

    /**
     * The weights of the values at the start of the step, indexed by integration count and time.
     */
    final double[][] startWeights;

    private IntegrationMatrices(
        double[] times, int order, IntFunction<double[][]> weightsByIntegrationCount) {
      this.times = times;
      stageWeights =
          IntStream.rangeClosed(0, order)
              .mapToObj(weightsByIntegrationCount)
              .toArray(double[][][]::new);
      // Integrating a constant is equivalent to integrating equal stage derivatives.
      startWeights = new double[order + 1][times.length];
      for (int integrationCount = 0; integrationCount <= order; integrationCount++) {
        for (int i = 0; i < times.length; i++) {
          startWeights[integrationCount][i] =
              integrationCount == 0 ? 1 : Arrays.stream(stageWeights[integrationCount][i]).sum();
        }
      }
    }
  }

  final int stageCount;

  /** The local error of the dense output is proportional to this power of the step size. */
  final int errorOrder;

  final IntegrationMatrices atStages;
  final IntegrationMatrices atEnd;

  /** Midway between the stages, where the defect of the dense output is largest. */
  final IntegrationMatrices atCheckTimes;

  /** Yields the Chebyshev coefficients of the dense output instead of values at given times. */
  final IntegrationMatrices chebyshevSeries;

  private final int order;

  private final double[] nodes;

  /** The weight of each stage among the stages with the same node. */
  private final double[] nodeWeights;

  private final GaussIntegrator quadrature;
  private final RealMatrix a;
  private final double[] b;

  /** Precomputes the integration matrices for derivatives up to {@code order}. */
  RungeKuttaScheme(Coefficients tableau, int order) {
    this.order = order;
    stageCount = tableau.stages();
    nodes = IntStream.range(0, stageCount).mapToDouble(tableau::c).toArray();
    nodeWeights = new double[stageCount];
    for (int j = 0; j < stageCount; j++) {
      double node = nodes[j];
      int[] coincidentStages =
          IntStream.range(0, stageCount).filter(i -> nodes[i] == node).toArray();
      double total = Arrays.stream(coincidentStages).mapToDouble(tableau::b).sum();
      nodeWeights[j] = total == 0 ? 1.0 / coincidentStages.length : tableau.b(j) / total;
    }
    errorOrder = Math.min(tableau.order(), (int) Arrays.stream(nodes).distinct().count()) + 1;
    quadrature = new GaussIntegratorFactory().legendre((stageCount + order) / 2 + 1, 0, 1);
    a =
        new Array2DRowRealMatrix(
            IntStream.range(0, stageCount)
                .mapToObj(
                    i -> IntStream.range(0, stageCount).mapToDouble(j -> tableau.a(i, j)).toArray())
                .toArray(double[][]::new));
    b = IntStream.range(0, stageCount).mapToDouble(tableau::b).toArray();
    atStages =
        new IntegrationMatrices(
            nodes, order, integrationCount -> a.power(integrationCount).getData());
    atEnd =
        new IntegrationMatrices(
            new double[] {1},
            order,
            integrationCount ->
                new double[][] {
                  integrationCount == 0
                      ? computeDenseOutputWeights(0, 1)
                      : a.power(integrationCount - 1).preMultiply(b)
                });
    atCheckTimes =
        createMatrices(
            Arrays.stream(nodes)
                .map(node ->
                    (node + Arrays.stream(nodes).filter(other -> other < node).max().orElse(0)) / 2)
                .toArray());
    chebyshevSeries = createChebyshevMatrices(stageCount + order);
  }

  /**
   * Returns the largest z at which the stability function matches exp(z) to the relative {@code
   * accuracy}.
   */
  double findMaxGrowthExponent(double accuracy) {
    RealVector ones = new ArrayRealVector(stageCount, 1);
    double z = stageCount;
    for (; z > Math.sqrt(accuracy); z *= 0.9) {
      DecompositionSolver solver =
          new LUDecomposition(
                  MatrixUtils.createRealIdentityMatrix(stageCount).subtract(a.scalarMultiply(z)))
              .getSolver();
      if (solver.isNonSingular()
          && Math.abs((1 + z * Vectors.dot(b, solver.solve(ones).toArray())) / Math.exp(z) - 1)
              < accuracy) {
        break;
      }
    }
    return z;
  }

  /**
   * Returns the dense-output matrices at {@code times}: exact integrals of the interpolant of the
   * stage derivatives.
   */
  IntegrationMatrices createMatrices(double[] times) {
    return new IntegrationMatrices(
        times,
        order,
        integrationCount ->
            Arrays.stream(times)
                .mapToObj(time -> computeDenseOutputWeights(integrationCount, time))
                .toArray(double[][]::new));
  }

  /**
   * Returns the weight of each stage derivative in the repeated integral of their interpolant, by
   * Cauchy's formula.
   */
  double[] computeDenseOutputWeights(int integrationCount, double time) {
    double[] weights = new double[stageCount];
    if (integrationCount == 0) {
      Arrays.setAll(weights, j -> evaluateLagrangeBasis(j, time));
    }
    for (int q = 0; integrationCount > 0 && q < quadrature.getNumberOfPoints(); q++) {
      double point = quadrature.getPoint(q);
      Vectors.subtractScaled(
          weights,
          -quadrature.getWeight(q)
              * Math.pow(time, integrationCount)
              * Math.pow(1 - point, integrationCount - 1)
              / CombinatoricsUtils.factorial(integrationCount - 1),
          computeDenseOutputWeights(0, time * point));
    }
    return weights;
  }

  private double evaluateLagrangeBasis(int stage, double time) {
    double value = nodeWeights[stage];
    for (int i = 0; i < stageCount; i++) {
      boolean isDistinctNode = nodes[i] != nodes[stage];
      for (int previous = 0; isDistinctNode && previous < i; previous++) {
        isDistinctNode = nodes[previous] != nodes[i];
      }
      value *= isDistinctNode ? (time - nodes[i]) / (nodes[stage] - nodes[i]) : 1;
    }
    return value;
  }

  private IntegrationMatrices createChebyshevMatrices(int termCount) {
    double[][] polynomials = Chebyshev.evaluateAtNodes(termCount);
    IntegrationMatrices values =
        createMatrices(Arrays.stream(polynomials[1]).map(node -> (1 + node) / 2).toArray());
    RealMatrix transform = new Array2DRowRealMatrix(polynomials).scalarMultiply(2.0 / termCount);
    transform.setRowVector(0, transform.getRowVector(0).mapDivide(2));
    IntegrationMatrices series =
        new IntegrationMatrices(
            new double[termCount],
            order,
            integrationCount ->
                transform
                    .multiply(new Array2DRowRealMatrix(values.stageWeights[integrationCount]))
                    .getData());
    Arrays.fill(series.startWeights[0], 1, termCount, 0);
    return series;
  }
}
