package org.ulmus.mesh;

import java.util.Arrays;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.numerics.Vectors;

/**
 * The approximation order of a basis, as the total degree of the polynomial space whose dimension
 * equals the feature count.
 */
public final class BasisOrder {
  /** Empirical factor on the bandwidth: random frequencies resolve less than optimal ones. */
  private static final double BANDWIDTH_SAFETY_FACTOR = 0.72;

  private final int featureCount;

  /** Each axis's degree relative to the others; the product is 1. */
  private final double[] anisotropy;

  private final double totalDegree;

  public BasisOrder(int featureCount, double[] anisotropy) {
    this.featureCount = featureCount;
    this.anisotropy = anisotropy.clone();
    double low = 0;
    double high = featureCount;
    while (high - low > 1e-3) {
      double middle = (low + high) / 2;
      if (countPolynomials(middle, anisotropy.length) < featureCount) {
        low = middle;
      } else {
        high = middle;
      }
    }
    totalDegree = Math.max(1, high);
  }

  /**
   * Returns the initial order of an adaptive solve: the smallest that gives a useful error
   * estimate.
   */
  public static BasisOrder createInitial(int dimensions) {
    return createIsotropic(dimensions == 1 ? 18 : Math.min(400, 40 * dimensions + 20), dimensions);
  }

  public static BasisOrder createIsotropic(int featureCount, int dimensions) {
    double[] anisotropy = new double[dimensions];
    Arrays.fill(anisotropy, 1);
    return new BasisOrder(featureCount, anisotropy);
  }

  /** Returns the order that has {@code degrees} along the axes. */
  public static BasisOrder of(double[] degrees) {
    double mean = Vectors.computeGeometricMean(degrees);
    return new BasisOrder(
        (int) Math.ceil(countPolynomials(mean, degrees.length)),
        Arrays.stream(degrees).map(degree -> degree / mean).toArray());
  }

  /** Returns the dimension of the space of polynomials up to the total degree {@code degree}. */
  public static double countPolynomials(double degree, int dimensions) {
    double count = 1;
    for (int k = 1; k <= dimensions; k++) {
      count *= (degree + k) / k;
    }
    return count;
  }

  public int getFeatureCount() {
    return featureCount;
  }

  public double[] getAnisotropy() {
    return anisotropy.clone();
  }

  /**
   * Returns the total degree whose polynomial space has one dimension per feature, and at least 1.
   */
  public double getTotalDegree() {
    return totalDegree;
  }

  public double getDegree(int axis) {
    return Math.max(1, totalDegree * anisotropy[axis]);
  }

  /**
   * Returns, for each axis, the largest bandwidth R within which every sinusoid is approximated to
   * {@code accuracy}. The interpolation error with p frequencies in [-R, R] is about (R/4)ᵖ/p!.
   */
  public double[] computeBandwidths(double accuracy) {
    double[] bandwidths = new double[anisotropy.length];
    for (int axis = 0; axis < bandwidths.length; axis++) {
      double p = getDegree(axis);
      double logFactorial = p * Math.log(p) - p + Math.log(2 * Math.PI * p) / 2;
      bandwidths[axis] =
          BANDWIDTH_SAFETY_FACTOR * 4 * Math.exp((Math.log(accuracy) + logFactorial) / p);
    }
    return bandwidths;
  }

  /**
   * Estimates the dimension of the feature space of {@code box} when restricted to {@code surface}.
   */
  public double estimateTraceDimension(TrimmedSurface surface, Box box) {
    double[] degrees = new double[surface.getParameterBox().dimensions()];
    for (int j = 0; j < degrees.length; j++) {
      double[] extents = surface.computeCoordinateVariation(j);
      double squaredLength = 0;
      for (int axis = 0; axis < extents.length; axis++) {
        double relativeExtent = extents[axis] / box.axis(axis).width();
        squaredLength += relativeExtent * relativeExtent;
        degrees[j] += Math.pow(relativeExtent * getDegree(axis), 2);
      }
      // On a short surface the effective degree scales as the square root of the relative
      // length, as it does near the ends of an interval.
      degrees[j] =
          Math.max(
              1, Math.sqrt(degrees[j] / Math.min(1, Math.sqrt(squaredLength) + Double.MIN_NORMAL)));
    }
    return degrees.length == 0
        ? 1
        : countPolynomials(Vectors.computeGeometricMean(degrees), degrees.length)
            * Math.sqrt(surface.getFillFraction());
  }
}
