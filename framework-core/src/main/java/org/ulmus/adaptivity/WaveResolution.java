package org.ulmus.adaptivity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.assembly.ResidualEvaluation;
import org.ulmus.forms.ConditionCount;
import org.ulmus.forms.Derivative;
import org.ulmus.forms.DispersionRelation;
import org.ulmus.forms.FormSystem;
import org.ulmus.geometry.Box;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.mesh.Cell;
import org.ulmus.mesh.Mesh;
import org.ulmus.model.Status;
import org.ulmus.numerics.Vectors;

/**
 * Checks that each patch can represent the free waves that its coefficients admit.
 *
 * <p>A residual says nothing about a resonant mode outside the trial space, however weakly it is
 * forced. If the space approximates the mode to δ and the discrete inverse has norm A, the true
 * inverse has norm at most A/(1 − Aδ). So the condition estimate, and with it the error estimate,
 * holds only if Aδ is small. δ applies to the wave's residual, which has derivatives of the error.
 * Markov's inequality bounds those; where that bound is too large, A must have stopped growing
 * under refinement.
 */
final class WaveResolution {

  private static final double MAX_PERTURBATION = 0.1;

  /**
   * The condition estimate is random, and varies by less than this factor once it has converged.
   */
  private static final double MAX_CONVERGED_GROWTH = 4;

  private static final int POINTS_PER_PATCH = 8;

  /**
   * One refinement makes at most this many patches of one, so that resource limits apply in
   * between.
   */
  private static final int MAX_CHILD_COUNT = 64;

  private final Mesh mesh;
  private final int equationOrder;

  /** By patch and axis, in radians per unit length. */
  private final double[][] wavenumbers;

  private WaveResolution(Mesh mesh, int equationOrder, double[][] wavenumbers) {
    this.equationOrder = equationOrder;
    this.mesh = mesh;
    this.wavenumbers = wavenumbers;
  }

  /**
   * Finds the local wavenumbers of the equations, linearized about the solution, at the first
   * sampled points and critical points of each patch.
   */
  static WaveResolution analyze(
      GaussNewtonSolver solver, ResidualEvaluation validation, Observations data) {
    FormSystem system = solver.space.system;
    Mesh mesh = solver.space.mesh;
    // Resonance needs an undifferentiated term or a high order, and reflection at both ends.
    boolean hasWaves =
        system.getOrder() > 2
            || IntStream.range(0, system.unknowns.size()).anyMatch(system::hasUndifferentiatedTerm);
    double[][] wavenumbers = new double[mesh.getPatchCount()][system.domain.dimensions()];
    // A nonlinear problem's wavenumbers are arbitrary until the iterate roughly solves it.
    boolean isLinearizationValid =
        system.linear
            || (solver.converged && validation.relativeResidual < Status.MAX_FITTED_RESIDUAL);
    if (hasWaves
        && isLinearizationValid
        && !data.determinesFunctions
        && system.equations.size() == system.unknowns.size()
        && !(system.domain.dimensions() == 1
            && new ConditionCount(system).isInitialValueProblem())) {
      solver
          .space
          .getDevice()
          .forEach(
              wavenumbers.length,
              p ->
                  wavenumbers[p] =
                      findWavenumbers(solver, p, validation.collocation.getInteriorBlock(p)));
    }
    return new WaveResolution(mesh, system.getOrder(), wavenumbers);
  }

  private static double[] findWavenumbers(
      GaussNewtonSolver solver, int patch, CollocationSet.CollocationBlock block) {
    Box box = solver.space.mesh.getCell(patch).box;
    double[] wavenumbers = new double[box.dimensions()];
    double[][] points =
        IntStream.range(0, block.points().getPointCount())
            .filter(i ->
                i < POINTS_PER_PATCH
                    || (i >= block.sampledCount() && i < block.sampledCount() + POINTS_PER_PATCH))
            .mapToObj(i -> block.points().getPoints()[i])
            .toArray(double[][]::new);
    if (points.length == 0) {
      return wavenumbers;
    }
    FormSamples samples = solver.sampleForms(patch, block.group(), points);
    for (int i = 0; i < points.length; i++) {
      List<Map<Derivative, Double>> equations = new ArrayList<>();
      for (int e = 0; e < samples.getFormCount(); e++) {
        equations.add(samples.getCoefficients(e, i));
      }
      for (int axis = 0; axis < wavenumbers.length; axis++) {
        if (!box.isTime(axis) || box.dimensions() == 1) {
          wavenumbers[axis] =
              Math.max(
                  wavenumbers[axis],
                  DispersionRelation.findMaxWavenumber(
                          equations, box.names().get(axis), box.axis(axis).width())
                      / box.axis(axis).width());
        }
      }
    }
    return wavenumbers;
  }

  /**
   * Returns whether the condition estimate accounts for resonance.
   *
   * @param accuracy the δ to which the bases approximate the waves within their bandwidths
   * @param amplification the norm A of the discrete inverse
   * @param growth the factor by which the condition estimate grew in the last refinement
   */
  boolean isResolved(double accuracy, double amplification, double growth) {
    for (int p = 0; p < wavenumbers.length; p++) {
      BasisOrder order = mesh.patches.get(p).basisOrder();
      double[] bandwidths = order.computeBandwidths(accuracy);
      for (int axis = 0; axis < bandwidths.length; axis++) {
        // Beyond the bandwidth, the error grows like the Chebyshev polynomial of the basis's
        // degree.
        double frequency = wavenumbers[p][axis] * mesh.getCell(p).box.axis(axis).width() / 2;
        double ratio = Math.max(1, frequency / bandwidths[axis]);
        double error =
            accuracy * Math.pow(ratio + Math.sqrt(ratio * ratio - 1), order.getDegree(axis));
        if (growth > MAX_CONVERGED_GROWTH) {
          error *=
              Math.pow(
                  Math.pow(order.getDegree(axis), 2) / Math.max(frequency, bandwidths[axis]),
                  equationOrder);
        }
        if (wavenumbers[p][axis] > 0 && error * Math.max(1, amplification) > MAX_PERTURBATION) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean hasWaves() {
    return Arrays.stream(wavenumbers).anyMatch(ofPatch -> Vectors.computeMaxNorm(ofPatch) > 0);
  }

  private static boolean covers(
      BasisOrder order, Cell cell, double[] wavenumbers, double accuracy) {
    double[] bandwidths = order.computeBandwidths(accuracy);
    return IntStream.range(0, wavenumbers.length)
        .allMatch(axis -> bandwidths[axis] >= wavenumbers[axis] * cell.box.axis(axis).width() / 2);
  }

  /**
   * Returns {@code next}, a refinement of the analyzed mesh, with patches raised in degree or split
   * until their bandwidths cover their waves.
   */
  Mesh coverWaves(Mesh next, double accuracy) {
    if (!hasWaves()) {
      return next;
    }
    List<Mesh.Patch> covering = new ArrayList<>();
    for (Mesh.Patch patch : next.patches) {
      addCovering(patch, wavenumbers[mesh.findParent(patch.cell())], accuracy, 1, covering);
    }
    return covering.equals(next.patches) ? next : new Mesh(next.computationalDomain, covering);
  }

  private static void addCovering(
      Mesh.Patch patch,
      double[] wavenumbers,
      double accuracy,
      int siblingCount,
      List<Mesh.Patch> covering) {
    Cell cell = patch.cell();
    int dimensions = wavenumbers.length;
    BasisOrder order = patch.basisOrder();
    int maxFeatureCount =
        Math.min(
            MAX_CHILD_COUNT * order.getFeatureCount(),
            HpRefiner.getMaxFeatureCount(dimensions, 1, cell.getRelativeSize() == 1));
    while (!covers(order, cell, wavenumbers, accuracy)
        && order.getFeatureCount() < maxFeatureCount) {
      order = BasisOrder.createIsotropic(order.getFeatureCount() * 21 / 20 + 1, dimensions);
    }
    int axis =
        Vectors.findMaxIndex(
            Vectors.multiplyElementwise(
                wavenumbers, cell.box.axes().stream().mapToDouble(Box.Axis::width).toArray()));
    if (covers(order, cell, wavenumbers, accuracy)
        || siblingCount >= MAX_CHILD_COUNT
        || dimensions > 3
        || !cell.canSplit(axis)) {
      covering.add(new Mesh.Patch(cell, order, patch.history()));
      return;
    }
    for (Cell half : cell.split(axis, cell.findSplitPosition(axis))) {
      addCovering(
          new Mesh.Patch(half, patch.basisOrder(), Mesh.RefinementHistory.NONE),
          wavenumbers,
          accuracy,
          2 * siblingCount,
          covering);
    }
  }
}
