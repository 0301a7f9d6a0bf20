package org.ulmus.timestepping;

import java.util.ArrayList;
import java.util.List;
import org.ulmus.adaptivity.FormSamples;
import org.ulmus.assembly.CollocationSet;
import org.ulmus.forms.Derivative;
import org.ulmus.forms.FormGroup;
import org.ulmus.geometry.Box;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.Expansion;
import org.ulmus.space.PointBatch;

/**
 * Evaluates forms at the last stage of a step, where the equations hold up to the spatial error
 * alone.
 */
record LastStageSampler(
    Box domain, SpatialDiscretization discretization, Step step, TimeSegment segment)
    implements FormSamples.Source {
  @Override
  public FormSamples sample(int patch, FormGroup group, double[][] points) {
    int stage = step.scheme.stageCount - 1;
    List<double[]> weights = new ArrayList<>();
    List<Derivative> spatialDerivatives = new ArrayList<>();
    for (Derivative field : group.derivatives) {
      int order = field.getTimeOrder();
      spatialDerivatives.add(new Derivative(weights.size(), field.getSpatialAxes()));
      weights.add(
          Vectors.scale(
              step.computeDerivativeWeights(
                  patch, field.functionIndex(), order, step.scheme.atStages, stage),
              Math.pow(step.size, -order)));
    }
    Expansion expansion = new Expansion(discretization.patchBases.get(patch).getSpace(), weights);
    PointBatch spatialPoints =
        new PointBatch(discretization.mesh.computationalDomain.domain, points);
    double time = segment.computeTimes(step.scheme.atStages, step.size)[stage];
    return FormSamples.evaluate(
        discretization.kernels,
        expansion,
        group,
        CollocationSet.extendInTime(spatialPoints, domain, new double[] {time}),
        expansion.evaluate(discretization.kernels, spatialDerivatives, spatialPoints));
  }
}
