package org.ulmus.adaptivity;

import java.util.Arrays;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.FieldEvaluator;
import org.ulmus.assembly.Linearization;
import org.ulmus.assembly.RowWeights;
import org.ulmus.forms.Derivative;
import org.ulmus.forms.FormGroup;
import org.ulmus.instrumentation.Phase;
import org.ulmus.instrumentation.Profiler;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.Vectors;
import org.ulmus.solvers.sparse.EliminationTree;
import org.ulmus.solvers.sparse.MultifrontalQr;
import org.ulmus.space.Expansion;
import org.ulmus.space.PiecewiseExpansion;
import org.ulmus.space.PointBatch;

/**
 * One solve on a mesh: linear least squares, or damped Gauss-Newton steps. The state between steps
 * is the field values at the collocation points, so the initial guess may come from a formula or
 * from any other mesh.
 */
final class GaussNewtonSolver implements AutoCloseable {
  /** The step limit of a nonlinear solve. */
  static final int MAX_STEPS = 25;

  private static final double MIN_STEP_LENGTH = 1.0 / 64;

  /** The iteration converges when the linearization error is this fraction of the residual norm. */
  private static final double LINEARIZATION_ERROR_RATIO = 0.3;

  /** The acceptable iteration error, as a fraction of the tolerance. */
  private static final double ITERATION_ERROR_FRACTION = 1e-5;

  private static final double ACCEPTABLE_RMS_RESIDUAL = 1e-4;
  private static final double WEAK_DATA_NORM = 0.01;

  private static final int PERTURBATION_COUNT = 4;
  private static final int RESPONSE_POINT_COUNT = 48;

  final Discretization space;
  final CollocationSet collocation;
  final PiecewiseExpansion solution;

  /** Whether the steps converged. */
  final boolean converged;

  final double[] parameters;

  /** The standard errors of {@code parameters}, for unit errors in the rows. */
  final double[] unitStandardErrors;

  private Linearization linearization;
  private MultifrontalQr factorization;
  private double[][][] residuals = new double[0][][];

  /** The initial fields and parameters. */
  static final class InitialIterate {
    private final FieldEvaluator fields;
    private final double[] parameters;

    InitialIterate(FieldEvaluator fields, double[] parameters) {
      this.fields = fields;
      this.parameters = parameters;
    }
  }

  /** The stopping criteria, and the thresholds below which a parameter direction is not updated. */
  record NewtonOptions(
      int maxSteps, double tolerance, ReducedParameterSystem.SingularValueThresholds thresholds) {}

  /**
   * The norms of the weighted rows.
   *
   * @param equationResidual the residual norm of the equations, conditions and interface conditions
   * @param rmsResidual the same residual as a root mean square
   * @param dataMisfit the norm of the data misfit
   * @param dataNorm the norm of the measured values
   */
  record ResidualNorms(
      double equationResidual, double rmsResidual, double dataMisfit, double dataNorm) {}

  GaussNewtonSolver(
      Discretization space,
      CollocationSet collocation,
      EliminationTree eliminationTree,
      RowWeights rowWeights,
      InitialIterate initial,
      NewtonOptions options) {
    this.space = space;
    this.collocation = collocation;
    double[] currentParameters = initial.parameters.clone();
    double[][][] state =
        space.system.linear
            ? new double[0][][]
            : space.evaluateFields(initial.fields, currentParameters, collocation);
    linearization = new Linearization(space, collocation, state, rowWeights);
    factorization = factorize(eliminationTree, 1 + currentParameters.length);
    try {
      boolean hasConverged = space.system.linear;
      ReducedParameterSystem reducedSystem;
      PiecewiseExpansion candidate;
      double[] nextParameters;
      for (int step = 1; ; step++) {
        reducedSystem =
            new ReducedParameterSystem(
                factorization,
                currentParameters,
                IntStream.range(0, currentParameters.length)
                    .mapToDouble(linearization::computeSensitivityNorm)
                    .toArray(),
                options.thresholds);
        try (var _ = Profiler.enter(Phase.FACTORIZATION)) {
          candidate =
              space.createPiecewiseExpansion(
                  factorization.solve(reducedSystem.getRightHandSideCoefficients()));
        }
        nextParameters = currentParameters.clone();
        Vectors.subtractScaled(nextParameters, -1, reducedSystem.step);
        if (hasConverged) {
          break;
        }
        double[][][] target = space.evaluateFields(candidate, nextParameters, collocation);
        residuals = linearization.computeResiduals(target);
        Linearization next = new Linearization(space, collocation, target, rowWeights);
        double[][][] actual = next.computeResiduals(target);
        double[][][] previous = linearization.computeResiduals(state);
        hasConverged = isConverged(previous, actual, options.tolerance);
        if (hasConverged || step >= options.maxSteps) {
          break;
        }
        double previousNorm = linearization.computeNorm(previous);
        double predictedNorm = linearization.computeNorm(residuals);
        double[][][] direction = Arrays2D.addScaled(target, state, -1);
        // With weakly weighted data, the second-order term of a good step can increase the
        // residual. The next step removes it, so such an increase is accepted.
        double dataNorm = linearization.computeNorm(linearization.getSources(), true);
        double acceptableNorm =
            dataNorm > 0 && dataNorm < WEAK_DATA_NORM
                ? ACCEPTABLE_RMS_RESIDUAL * Math.sqrt(collocation.countPoints(true))
                : 0;
        double stepLength = 1;
        while (stepLength >= MIN_STEP_LENGTH
            && !(linearization.computeNorm(actual)
                <= Math.max(
                    acceptableNorm,
                    Math.max(
                        (1 - stepLength / 4) * previousNorm, 2 * stepLength * predictedNorm)))) {
          stepLength /= 2;
          target = Arrays2D.addScaled(state, direction, stepLength);
          next = new Linearization(space, collocation, target, rowWeights);
          actual = next.computeResiduals(target);
        }
        if (stepLength < MIN_STEP_LENGTH) {
          break;
        }
        Vectors.subtractScaled(currentParameters, -stepLength, reducedSystem.step);
        state = target;
        linearization = next;
        factorization.close();
        factorization = factorize(eliminationTree, 1 + currentParameters.length);
      }
      solution = candidate;
      parameters = nextParameters;
      unitStandardErrors = reducedSystem.unitStandardErrors;
      converged = hasConverged;
    } catch (RuntimeException e) {
      factorization.close();
      throw e;
    }
  }

  /** With noisy data, convergence is linear, at a rate of about the relative noise. */
  private boolean isConverged(double[][][] previous, double[][][] actual, double tolerance) {
    ResidualNorms norms = computeResidualNorms();
    double iterationError =
        Vectors.computeRelativeError(
                linearization.computeNorm(Arrays2D.addScaled(residuals, previous, -1), true),
                norms.dataNorm)
            * Vectors.computeRelativeError(norms.dataMisfit, norms.dataNorm);
    return linearization.computeNorm(Arrays2D.addScaled(actual, residuals, -1))
            <= Math.max(
                LINEARIZATION_ERROR_RATIO * norms.equationResidual,
                ITERATION_ERROR_FRACTION
                    * tolerance
                    * linearization.computeNorm(linearization.getSources()))
        && !(norms.dataNorm > 0
            && iterationError > Math.max(10 * norms.rmsResidual, tolerance / 100));
  }

  FieldEvaluator getFields() {
    return FieldEvaluator.of(solution, space.system.unknowns);
  }

  private double[][][] getResiduals() {
    residuals =
        residuals.length > 0
            ? residuals
            : linearization.computeResiduals(
                space.evaluateFields(solution, parameters, collocation));
    return residuals;
  }

  /** Returns the unweighted residuals of a block's first form. */
  double[] getBlockResiduals(int blockIndex) {
    return getResiduals()[blockIndex][0];
  }

  ResidualNorms computeResidualNorms() {
    double equationResidual = linearization.computeNorm(getResiduals(), false);
    int rowCount =
        IntStream.range(0, collocation.blocks.size())
            .filter(s -> !collocation.isData(s))
            .map(s -> collocation.blocks.get(s).getRowCount())
            .sum();
    return new ResidualNorms(
        equationResidual,
        equationResidual / Math.sqrt(rowCount),
        linearization.computeNorm(getResiduals(), true),
        linearization.computeNorm(linearization.getSources(), true));
  }

  /** Returns the error, indexed [patch][unknown], caused by random residuals of the given sizes. */
  double[][] estimateErrorResponse(double[] residualSizes, RandomGenerator random) {
    double[][] weights =
        factorization.solveRandomPerturbations(
            IntStream.range(0, residualSizes.length)
                .mapToDouble(p -> residualSizes[p] * space.mesh.getRowWeight(p))
                .toArray(),
            PERTURBATION_COUNT,
            random.nextLong());
    int unknownCount = space.scales.length;
    double[][] errors = new double[weights.length][unknownCount];
    space
        .getDevice()
        .forEach(
            errors.length,
            p -> {
              // Subsample with a stride in 1-D, where the points are sorted.
              double[][] points = collocation.getInteriorBlock(p).points().getPoints();
              double[][] subsample = new double[Math.min(points.length, RESPONSE_POINT_COUNT)][];
              Arrays.setAll(
                  subsample,
                  i ->
                      points[
                          space.system.domain.dimensions() > 1
                              ? i
                              : i * points.length / subsample.length]);
              double[][] values =
                  space
                      .createExpansion(p, weights[p])
                      .evaluate(
                          space.kernels,
                          Derivative.createZerothDerivatives(PERTURBATION_COUNT * unknownCount),
                          new PointBatch(space.system.domain, subsample));
              for (int i = 0; i < values.length; i++) {
                errors[p][i % unknownCount] =
                    Math.hypot(
                        errors[p][i % unknownCount],
                        Vectors.computeRms(values[i]) / Math.sqrt(PERTURBATION_COUNT));
              }
            });
    return errors;
  }

  @Override
  public void close() {
    factorization.close();
  }

  private MultifrontalQr factorize(EliminationTree tree, int rightHandSideCount) {
    try (var _ = Profiler.enter(Phase.FACTORIZATION)) {
      Profiler.addOperations(tree.estimateOperationCount());
      return MultifrontalQr.factorDiscardingQ(
          space.getDevice(), tree, linearization, rightHandSideCount);
    }
  }

  /** Evaluates forms for the solution, at points of one patch. */
  FormSamples sampleForms(int patch, FormGroup group, double[][] points) {
    PointBatch batch = new PointBatch(space.system.domain, points);
    Expansion expansion = solution.getPatches().get(patch).expansion();
    return FormSamples.evaluate(
        space.kernels,
        expansion,
        group,
        batch,
        Discretization.appendParameters(
            expansion.evaluate(space.kernels, group.derivatives, batch), parameters));
  }
}
