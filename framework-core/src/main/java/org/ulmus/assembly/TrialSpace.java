package org.ulmus.assembly;

import java.util.List;
import java.util.function.BiFunction;
import org.ulmus.compute.Device;
import org.ulmus.compute.Matrix;
import org.ulmus.forms.FormGroup;
import org.ulmus.geometry.Box;
import org.ulmus.mesh.Mesh;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.ConstantFeature;
import org.ulmus.space.Expansion;
import org.ulmus.space.FeatureSpace;
import org.ulmus.space.KernelCache;
import org.ulmus.spi.Basis;

/**
 * The piecewise basis of the solution, whose functions are the columns of the least-squares system.
 */
public interface TrialSpace {
  /** The RMS frequency along an axis, as a fraction of the bandwidth. */
  double TYPICAL_FREQUENCY = 0.6;

  KernelCache getKernels();

  default Device getDevice() {
    return getKernels().getDevice();
  }

  Expansion getFeatures(int patch);

  int getColumnCount(int patch);

  /** Returns the typical magnitude of each field of {@code group}, for one column of a patch. */
  double[] computeFieldScales(int patch, FormGroup group);

  /**
   * Writes the weighted rows, ordered by form, for the points of {@code block} from {@code
   * firstPointIndex} on.
   */
  void writeRows(
      CollocationSet.CollocationBlock block,
      List<FormValues> formValues,
      double[][] weights,
      int firstPointIndex,
      Matrix rows);

  /**
   * Returns the typical ratio of a feature's derivative along {@code axes} to the feature. Axes
   * that are not in {@code box} contribute a factor of 1.
   */
  static double computeDerivativeScale(List<String> axes, Box box, double[] bandwidths) {
    double scale = 1;
    for (String name : axes) {
      int axis = box.names().indexOf(name);
      scale *=
          axis < 0
              ? 1
              : Math.max(1, TYPICAL_FREQUENCY * bandwidths[axis]) * 2 / box.axis(axis).width();
    }
    return scale;
  }

  /**
   * Generates a patch's features, one of which is constant. {@code basisFactory} takes the feature
   * count and the largest bandwidth.
   */
  static FeatureSpace generateFeatures(
      Mesh.Patch patch, double[] bandwidths, BiFunction<Integer, Double, Basis> basisFactory) {
    double maxBandwidth = Vectors.computeMaxNorm(bandwidths);
    return FeatureSpace.of(
        patch.cell().box,
        ConstantFeature.include(
            basisFactory.apply(patch.basisOrder().getFeatureCount(), maxBandwidth)),
        axis -> bandwidths[axis] / maxBandwidth);
  }
}
