package org.ulmus.timestepping;

import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.Linearization;

/** The stage equations of a step, linearized about an iterate. */
final class StageSystem {
  /**
   * The weight of condition and interface rows relative to equation rows. With equal weights, the
   * least-squares solution adds energy to unresolved modes in every step.
   */
  private static final double BOUNDARY_ROW_WEIGHT = 10;

  final SpatialDiscretization discretization;
  final Step step;
  final double[] scales;
  final Linearization linearization;
  private final double[][][] fields;

  /**
   * {@code collocation} holds the discretization's points at the stage times, and {@code scales}
   * the unknowns' scales.
   */
  StageSystem(
      SpatialDiscretization discretization,
      CollocationSet collocation,
      Step step,
      double[] scales) {
    this(discretization, collocation, step, scales, step.scheme.atStages);
  }

  /** Linearizes at the times of {@code matrices}, to sample the coefficients between the stages. */
  StageSystem(
      SpatialDiscretization discretization,
      CollocationSet collocation,
      Step step,
      double[] scales,
      RungeKuttaScheme.IntegrationMatrices matrices) {
    this.discretization = discretization;
    this.step = step;
    this.scales = scales;
    fields = discretization.fittingTabulation.evaluateFields(step, matrices);
    linearization =
        new Linearization(
            new StageSpace(discretization, step, scales),
            collocation,
            fields,
            block -> block.isInterior() ? 1 : BOUNDARY_ROW_WEIGHT);
  }

  /** Returns the iterate's residuals, indexed by block, form and point. */
  double[][][] computeResiduals() {
    return linearization.computeResiduals(fields);
  }

  /** Returns the first-order change in the residuals caused by {@code perturbation}. */
  double[][][] computeResidualChanges(Step perturbation) {
    return linearization.computeResidualChanges(
        discretization.fittingTabulation.evaluateFields(perturbation, step.scheme.atStages));
  }
}
