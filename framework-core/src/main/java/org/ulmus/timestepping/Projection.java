package org.ulmus.timestepping;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.forms.ComputationalDomain;
import org.ulmus.mesh.Cell;
import org.ulmus.numerics.Arrays2D;
import org.ulmus.numerics.Vectors;
import org.ulmus.solvers.dense.StreamingQr;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.PointBatch;
import org.ulmus.space.PointProgram;

/** The least-squares projection of known functions onto a patch basis. */
final class Projection {
  /** Evaluates each function at points of one subdomain. */
  interface Source {
    double[][] evaluate(PointBatch points, int subdomain);
  }

  /** Indexed by function and feature. */
  final double[][] weights;

  /** Per function: the RMS value and the RMS projection error at validation points. */
  final double[] rmsValues;

  final double[] rmsErrors;

  Projection(
      IntegrationContext context,
      SpatialDiscretization.PatchBasis patchBasis,
      Source source,
      RandomGenerator random) {
    ComputationalDomain computationalDomain = context.system.computationalDomain;
    Cell cell = patchBasis.patch.cell();
    FeatureSpace space = patchBasis.getSpace();
    List<double[]> points =
        context.fittingPolicy.sampleInterior(computationalDomain, patchBasis.patch, random);
    int fittingPointCount = points.size();
    points.addAll(
        context.validationPolicy.sampleInterior(computationalDomain, patchBasis.patch, random));
    context.criticalPoints.getFirst().stream()
        .filter(point ->
            cell.box.contains(point)
                && computationalDomain
                    .subdomains
                    .regions
                    .get(cell.subdomainIndex)
                    .containsStrictly(point))
        .forEach(points::add);
    PointBatch batch = new PointBatch(computationalDomain.domain, points.toArray(double[][]::new));
    double[][] values = source.evaluate(batch, cell.subdomainIndex);
    Device device = context.kernels.getDevice();
    try (Matrix rows = device.allocate(points.size(), space.getFeatureCount() + values.length);
        StreamingQr qr = new StreamingQr(device, space.getFeatureCount(), values.length)) {
      context
          .kernels
          .getOrCompile(
              "features",
              space,
              calculus ->
                  List.of(PointProgram.Result.perFeature(calculus.differentiate(List.of()))))
          .run(
              new Expansion(space, PointProgram.NO_WEIGHTS),
              batch,
              List.of(rows.columnRange(0, space.getFeatureCount())));
      // Normalize each function so that squaring its values cannot overflow.
      double[] scales =
          Arrays.stream(values)
              .mapToDouble(Vectors::computeMaxNorm)
              .map(largest -> largest > 0 ? largest : 1)
              .toArray();
      for (int f = 0; f < values.length; f++) {
        rows.column(space.getFeatureCount() + f).upload(Vectors.scale(values[f], 1 / scales[f]));
      }
      qr.addDamping(
          StreamingQr.ROUNDING_DAMPING
              * Math.sqrt(fittingPointCount / 2.0)
              / (computationalDomain.domain.dimensions() == 0 ? 1e3 : 1));
      qr.addRows(rows.rowRange(0, fittingPointCount));
      weights = Arrays2D.transpose(qr.solve());
      Arrays.setAll(weights, f -> Vectors.scale(weights[f], scales[f]));
      double[][] features =
          rows.view(
                  fittingPointCount, 0, points.size() - fittingPointCount, space.getFeatureCount())
              .downloadRows();
      rmsValues = new double[values.length];
      rmsErrors = new double[values.length];
      for (int f = 0; f < values.length; f++) {
        double[] validationValues = Arrays.copyOfRange(values[f], fittingPointCount, points.size());
        rmsValues[f] = Vectors.computeRms(validationValues);
        for (int i = 0; i < validationValues.length; i++) {
          validationValues[i] -= Vectors.dot(features[i], weights[f]);
        }
        rmsErrors[f] = Vectors.computeRms(validationValues);
      }
    }
  }
}
