package org.ulmus.adaptivity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.expr.Evaluator;
import org.ulmus.forms.ComputationalDomain;
import org.ulmus.forms.Derivative;
import org.ulmus.forms.FormSystem;
import org.ulmus.forms.LinearizedConstraint;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.Region;
import org.ulmus.mesh.BasisOrder;
import org.ulmus.mesh.Mesh;
import org.ulmus.numerics.Chebyshev;
import org.ulmus.numerics.Vectors;
import org.ulmus.space.Expansion;
import org.ulmus.space.KernelCache;
import org.ulmus.space.PointBatch;

/**
 * The decay of a solution's Chebyshev coefficients along lines across one patch. Least squares
 * spreads one patch's residual over all patches, so the tail locates the error better.
 */
public final class SmoothnessEstimator {
  /** Features are not polynomials, so their coefficients extend slightly past their degree. */
  private static final int EXTRA_DEGREES = 5;

  /** The offset of the lines from the edges, on which a condition may force smoothness. */
  private static final double INSET = 0.015;

  /** A line that the boundary trims to less than this fraction is ignored. */
  private static final double MIN_CHORD_LENGTH = 0.25;

  private static final double AXIS_TAIL_FRACTION = 0.02;

  /** Above this residual, the sources are analyzed too. */
  private static final double SOURCE_ANALYSIS_RESIDUAL = 1e-4;

  private static final int CHORD_STEPS = 32;

  /** Beyond three dimensions, lines start from at most this many corners. */
  private static final int MAX_CORNERS = 8;

  /** Differences between log tails below this are not significant. */
  private static final double LOG_TAIL_NOISE = 1;

  /** The maximum factor by which one iteration changes the relative degree of an axis. */
  private static final double MAX_STRETCH = 1.5;

  /** Below this degree, an axis could not satisfy its conditions. */
  private static final double MIN_DEGREE = 6;

  /** The size of the coefficients near the patch's degree, in the unknowns' scales. */
  public double tail;

  /** The tail of the lines along each axis. */
  public final double[] axisTails;

  /** The log decay of the coefficients per degree, on the line with the largest tail. */
  public double decayRate;

  /** Whether the sources are unresolved on this patch, and account for the residual. */
  public boolean sourcesUnresolved;

  private final List<Line> lines;

  /** A line through the box, along an axis or else a diagonal. */
  private static final class Line {
    final int axis;
    final double degree;
    final double[] from;
    final double[] to;

    /** The fraction of the patch's degree that applies along this line. */
    final double degreeFraction;

    Line(int axis, double degree, double[] from, double[] to, double length) {
      this.axis = axis;
      this.from = from;
      this.to = to;
      degreeFraction = Math.sqrt(length);
      this.degree = Math.max(4, degree * degreeFraction);
    }

    int getNodeCount() {
      return (int) degree + EXTRA_DEGREES;
    }

    double[] interpolate(double fraction) {
      double[] point = from.clone();
      for (int i = 0; i < point.length; i++) {
        point[i] += fraction * (to[i] - from[i]);
      }
      return point;
    }

    double[] getNode(int i) {
      return interpolate((1 - Math.cos(Math.PI * (i + 0.5) / getNodeCount())) / 2);
    }
  }

  private SmoothnessEstimator(
      KernelCache kernels, Expansion functions, double[] scales, List<Line> lines) {
    this.lines = lines;
    Box box = functions.space().domain();
    double[][] points =
        lines.stream()
            .flatMap(line -> IntStream.range(0, line.getNodeCount()).mapToObj(line::getNode))
            .toArray(double[][]::new);

    double[][] values =
        functions.evaluate(
            kernels,
            Derivative.createZerothDerivatives(scales.length),
            new PointBatch(box, points));
    axisTails = new double[box.dimensions()];
    int first = 0;
    for (Line line : lines) {
      double[][] polynomials = Chebyshev.evaluateAtNodes(line.getNodeCount());
      for (int k = 0; k < scales.length; k++) {
        accumulateTail(
            line,
            polynomials,
            Arrays.copyOfRange(values[k], first, first + line.getNodeCount()),
            scales[k]);
      }
      first += line.getNodeCount();
    }
  }

  /** Takes the axis tails from unresolved sources, since the solution's are then only noise. */
  public void analyzeSources(FormSystem system, double residual) {
    double[] tails = new double[axisTails.length];
    for (LinearizedConstraint equation :
        residual > SOURCE_ANALYSIS_RESIDUAL ? system.equations : List.<LinearizedConstraint>of()) {
      Evaluator source = equation.createEvaluator(equation.linearized.source);
      for (Line line : lines.stream().filter(line -> line.axis >= 0).toList()) {
        double[] values =
            IntStream.range(0, line.getNodeCount())
                .mapToDouble(i -> source.evaluate(line.getNode(i)))
                .toArray();
        double[] envelope =
            computeEnvelope(
                Chebyshev.evaluateAtNodes(values.length),
                values,
                Math.max(Vectors.computeMaxNorm(values), equation.getRmsSource()));
        tails[line.axis] = Math.max(tails[line.axis], envelope[(int) line.degree - 1]);
      }
    }
    sourcesUnresolved = Vectors.computeMaxNorm(tails) > Math.min(1, residual) / 30;
    if (sourcesUnresolved) {
      Arrays.setAll(
          axisTails,
          axis ->
              tail
                  * Math.max(AXIS_TAIL_FRACTION / 10, tails[axis] / Vectors.computeMaxNorm(tails)));
    }
  }

  /** Returns, for each degree, the largest coefficient of that degree or higher. */
  private static double[] computeEnvelope(double[][] polynomials, double[] values, double scale) {
    double[] envelope = new double[values.length + 1];
    for (int n = values.length - 1; n >= 0; n--) {
      envelope[n] =
          Math.max(
              envelope[n + 1],
              Vectors.computeRelativeError(
                  2 * Math.abs(Vectors.dot(polynomials[n], values)) / values.length, scale));
    }
    return envelope;
  }

  /** Returns empty if no line has a long enough chord in the subdomain. */
  public static Optional<SmoothnessEstimator> of(
      KernelCache kernels,
      ComputationalDomain computationalDomain,
      Mesh.Patch patch,
      Expansion functions,
      double[] scales) {
    Region subdomain = computationalDomain.subdomains.regions.get(patch.cell().subdomainIndex);
    List<Line> lines =
        createLines(patch.basisOrder(), patch.cell().box).stream()
            .flatMap(line ->
                patch.cell().cutBoundaries.isEmpty()
                    ? Stream.of(line)
                    : findLongestChord(line, subdomain).stream())
            .toList();
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of(new SmoothnessEstimator(kernels, functions, scales, lines));
  }

  /**
   * Axis-parallel lines measure each axis. Diagonals measure the total degree, which limits a
   * basis.
   */
  private static List<Line> createLines(BasisOrder basisOrder, Box box) {
    int dimensions = box.dimensions();
    List<Line> lines = new ArrayList<>();
    RandomGenerator random = new SplittableRandom(0);
    for (int index = 0; index < Math.min(MAX_CORNERS, Math.pow(2, dimensions)); index++) {
      long corner = dimensions <= 3 ? index : random.nextLong();
      for (int axis = 0; axis < dimensions; axis++) {
        if (dimensions > 3 || (corner >> axis & 1) == 0) {
          lines.add(createAxisLine(axis, getCorner(box, corner, INSET), box, basisOrder));
        }
        if (index == 0 && dimensions > 1) {
          lines.add(createAxisLine(axis, getCorner(box, 0, 0.45), box, basisOrder));
        }
      }
      if (index % 2 == 0 && dimensions > 1) {
        lines.add(
            new Line(
                -1,
                basisOrder.getTotalDegree() * Vectors.computeMaxNorm(basisOrder.getAnisotropy()),
                getCorner(box, corner, 0),
                getCorner(box, ~corner, 0),
                1));
      }
    }
    return lines;
  }

  private static double[] getCorner(Box box, long bits, double inset) {
    return IntStream.range(0, box.dimensions())
        .mapToDouble(i -> box.axis(i).at((bits >> i & 1) == 0 ? inset : 1 - inset))
        .toArray();
  }

  private static Line createAxisLine(int axis, double[] through, Box box, BasisOrder basisOrder) {
    double[] end = through.clone();
    through[axis] = box.axis(axis).low();
    end[axis] = box.axis(axis).high();
    return new Line(axis, basisOrder.getDegree(axis), through, end, 1);
  }

  /** Returns the longest segment of {@code line} inside {@code subdomain}. */
  private static Optional<Line> findLongestChord(Line line, Region subdomain) {
    int longest = 0;
    int end = 0;
    for (int i = 0, runLength = 0; i <= CHORD_STEPS; i++) {
      runLength =
          subdomain.containsStrictly(
                  line.interpolate(Math.min(1 - 1e-6, Math.max(1e-6, (double) i / CHORD_STEPS))))
              ? runLength + 1
              : 0;
      end = runLength > longest ? i : end;
      longest = Math.max(longest, runLength);
    }
    double length = (longest - 1.0) / CHORD_STEPS;
    double last = (double) end / CHORD_STEPS;
    return length < MIN_CHORD_LENGTH
        ? Optional.empty()
        : Optional.of(
            new Line(
                line.axis,
                line.degree,
                line.interpolate(last - length),
                line.interpolate(last),
                length));
  }

  private void accumulateTail(Line line, double[][] polynomials, double[] values, double scale) {

    int highDegree = (int) line.degree - 1;
    int lowDegree = Math.min(highDegree - 2, (int) (0.6 * highDegree));

    double[] envelope = computeEnvelope(polynomials, values, scale);
    if (line.axis >= 0) {
      axisTails[line.axis] = Math.max(axisTails[line.axis], envelope[highDegree]);
    }
    if (envelope[highDegree] > tail) {
      tail = envelope[highDegree];
      decayRate =
          Math.log(envelope[lowDegree] / envelope[highDegree])
              / (highDegree - lowDegree)
              * line.degreeFraction;
    }
  }

  /** Returns whether the axis tails account for the tail, which is false for an oblique layer. */
  public boolean isAxisAligned() {
    return Vectors.computeMaxNorm(axisTails) > AXIS_TAIL_FRACTION * tail;
  }

  /**
   * Returns an order of {@code featureCount} features that favors the axes with the largest tails.
   */
  public BasisOrder createAnisotropicOrder(BasisOrder currentOrder, int featureCount) {
    double[] shape = currentOrder.getAnisotropy();
    double mean = Vectors.computeGeometricMean(axisTails);
    double minShape =
        Math.min(
            1,
            MIN_DEGREE / BasisOrder.createIsotropic(featureCount, shape.length).getTotalDegree());
    for (int axis = 0; axis < shape.length && mean > 0; axis++) {
      double logTailRatio = Math.log(axisTails[axis] / mean);
      double degrees =
          Math.max(0, Math.abs(logTailRatio) - LOG_TAIL_NOISE) / Math.max(1, decayRate);
      shape[axis] =
          Math.max(
              minShape,
              shape[axis]
                  * Math.pow(
                      Math.min(MAX_STRETCH, 1 + degrees / currentOrder.getDegree(axis)),
                      Math.signum(logTailRatio)));
    }
    double size = Vectors.computeGeometricMean(shape);
    return new BasisOrder(
        featureCount, Arrays.stream(shape).map(fraction -> fraction / size).toArray());
  }
}
