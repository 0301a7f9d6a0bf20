package org.ulmus.geometry.regions;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.Sampler;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.input.InputException;

/**
 * An immutable subset of a surface, or of the domain itself, on which points can be sampled. A
 * point is its coordinates followed by its normal.
 *
 * <p>Trimming along one parameter is exact, so every boundary in two dimensions is exact. Any other
 * trimming is stored as a filter and applied by rejection sampling.
 */
public final class TrimmedSurface {
  /** An interval shorter than this fraction of its parameter range is a rounding artifact. */
  private static final double MIN_RELATIVE_WIDTH = 1e-11;

  private static final int MAX_PROBES = 4096;
  private static final int TARGET_HIT_COUNT = 24;

  private final Parametrization parametrization;
  private final Box parameterBox;

  /** -1 if the normal is opposite to that of the parametrization, otherwise 1. */
  private final int normalSign;

  /** Whether this is a one-sided boundary, with an outward normal. */
  private final boolean isBoundary;

  /** Each returns 0 to reject a point, or a negative number to reverse its normal. */
  private final List<ToIntFunction<double[]>> filters;

  /** The fraction of the parameter box that the filters accept. */
  private final double fillFraction;

  private TrimmedSurface(
      Parametrization parametrization,
      Box parameterBox,
      int normalSign,
      boolean isBoundary,
      List<ToIntFunction<double[]>> filters,
      double fillFraction) {
    this.parametrization = parametrization;
    this.parameterBox = parameterBox;
    this.normalSign = normalSign;
    this.isBoundary = isBoundary;
    this.filters = filters;
    this.fillFraction = fillFraction;
  }

  /** Returns an entire face. On the boundary of its box, the normal points outward. */
  public static TrimmedSurface of(Face face) {
    int boundarySign = face.getNormalAxis() < 0 ? 0 : face.getBoundarySign(face.getNormalAxis());
    return new TrimmedSurface(
        face, face.getParameterBox(), boundarySign < 0 ? -1 : 1, boundarySign != 0, List.of(), 1);
  }

  static TrimmedSurface ofUntrimmed(Parametrization parametrization) {
    return new TrimmedSurface(
        parametrization, parametrization.getParameterBox(), 1, false, List.of(), 1);
  }

  /** Returns the parameter box, which has one axis per dimension of the surface. */
  public Box getParameterBox() {
    return parameterBox;
  }

  /** Returns the estimated fraction of the parameter box that belongs to the surface. */
  public double getFillFraction() {
    return fillFraction;
  }

  /** Returns the face that this lies on, if it is parallel to the axes. */
  public Optional<Face> getFace() {
    return parametrization instanceof Face face ? Optional.of(face) : Optional.empty();
  }

  /** Returns whether this is a whole face of the domain, or a whole plane through it. */
  public boolean isEntireFace() {
    return filters.isEmpty()
        && parametrization instanceof Face
        && parameterBox.equals(parametrization.getParameterBox());
  }

  /** Returns whether the surface has no curvature. */
  public boolean isFlat() {
    return !(parametrization instanceof Ellipsoid);
  }

  /** Returns whether this is a one-sided boundary, with an outward normal. */
  public boolean isBoundary() {
    return isBoundary;
  }

  /** Returns a copy that is marked as a one-sided boundary, with the normal as outward. */
  public TrimmedSurface asBoundary() {
    return new TrimmedSurface(
        parametrization, parameterBox, normalSign, true, filters, fillFraction);
  }

  /** Returns this with the opposite normal. */
  public TrimmedSurface withReversedNormal() {
    return filters.isEmpty()
        ? new TrimmedSurface(
            parametrization, parameterBox, -normalSign, isBoundary, filters, fillFraction)
        : new TrimmedSurface(
            parametrization,
            parameterBox,
            normalSign,
            isBoundary,
            appendFilter(_ -> -1),
            fillFraction);
  }

  private List<ToIntFunction<double[]>> appendFilter(ToIntFunction<double[]> filter) {
    return Stream.concat(filters.stream(), Stream.of(filter)).toList();
  }

  /** Returns the point at the parameter {@code values}, without applying the filters. */
  public double[] evaluatePoint(double[] values) {
    double[] point = parametrization.evaluatePoint(values);
    return normalSign < 0 ? reverseNormal(point) : point;
  }

  /** Returns the entries of {@link #evaluatePoint} as formulas of {@code parameters}. */
  List<Expr> createPointFormulas(List<Expr> parameters) {
    Expr[] point = parametrization.createPointFormulas(parameters);
    for (int i = point.length / 2; i < point.length; i++) {
      point[i] = point[i].times(normalSign);
    }
    return List.of(point);
  }

  /**
   * Returns {@code formula} with the coordinates and the normal of {@code domain} replaced by
   * {@code pointFormulas}.
   */
  static Expr restrictFormula(Expr formula, Box domain, List<Expr> pointFormulas) {
    List<Expr> symbols = domain.coordinatesAndNormal();
    Map<Expr, Expr> replacements = new HashMap<>();
    for (int i = 0; i < symbols.size(); i++) {
      replacements.put(symbols.get(i), pointFormulas.get(i));
    }
    return formula.substitute(replacements);
  }

  private static double[] reverseNormal(double[] point) {
    for (int i = point.length / 2; i < point.length; i++) {
      point[i] = 0 - point[i];
    }
    return point;
  }

  double computeJacobian(double[] values) {
    return parametrization.computeJacobian(values);
  }

  /** Returns the point at the parameter {@code values}, or null if a filter rejects it. */
  public double @Nullable [] evaluateIfInside(double[] values) {
    double[] point = evaluatePoint(values);
    for (int i = 0; i < filters.size(); i++) {
      int label = filters.get(i).applyAsInt(point);
      if (label == 0) {
        return null;
      }
      point = label < 0 ? reverseNormal(point) : point;
    }
    return point;
  }

  /**
   * Returns whether the point of {@code other} at the parameter {@code values} is on this surface.
   */
  public boolean containsPointOf(TrimmedSurface other, double[] values) {
    return parametrization.equals(other.parametrization)
        && parameterBox.contains(values)
        && evaluateIfInside(values) != null;
  }

  /**
   * Returns the parts on which {@code label} is nonzero, with the normal reversed where it is
   * negative. The label may change only where one of {@code levelSets} changes sign.
   */
  public List<TrimmedSurface> trimByLabel(List<LevelSet> levelSets, ToIntFunction<double[]> label) {
    List<SortedSet<Double>> breakpoints =
        Stream.<SortedSet<Double>>generate(TreeSet::new).limit(parameterBox.dimensions()).toList();
    boolean exact = filters.isEmpty();
    for (LevelSet levelSet : levelSets) {
      List<Integer> affectingParameters = findAffectingParameters(levelSet);
      exact &= affectingParameters.size() < 2;
      if (affectingParameters.size() == 1) {
        int j = affectingParameters.getFirst();
        breakpoints.get(j).addAll(levelSet.findCrossings(this, parameterBox.centre(), j));
      }
    }
    List<TrimmedSurface> parts = new ArrayList<>();
    int previousLabel = 0;
    for (Box part : splitParameterBox(breakpoints)) {
      if (!exact) {
        new TrimmedSurface(parametrization, part, normalSign, isBoundary, filters, fillFraction)
            .withFilter(label)
            .ifPresent(parts::add);
        continue;
      }
      int partLabel = computeMedianLabel(part, label);
      Optional<Box> merged =
          partLabel != 0 && partLabel == previousLabel
              ? mergeAdjacent(parts.getLast().parameterBox, part)
              : Optional.empty();
      merged.ifPresent(_ -> parts.removeLast());
      if (partLabel != 0) {
        parts.add(
            new TrimmedSurface(
                parametrization,
                merged.orElse(part),
                partLabel < 0 ? -normalSign : normalSign,
                isBoundary,
                filters,
                1));
      }
      previousLabel = partLabel;
    }
    return parts;
  }

  /** Returns the parts within which none of {@code levelSets} changes sign. */
  public List<TrimmedSurface> splitAtLevelSets(List<LevelSet> levelSets) {
    return trimByLabel(
        levelSets,
        point ->
            1
                + (levelSets.stream()
                        .map(levelSet -> levelSet.function().applyAsDouble(point) < 0)
                        .toList()
                        .hashCode()
                    >>> 2));
  }

  /**
   * Returns the median label of three points, because a level set may be tangent to {@code part} at
   * one of them, as a disk is to its bounding box.
   */
  private int computeMedianLabel(Box part, ToIntFunction<double[]> label) {
    return DoubleStream.of(0.23, 0.47, 0.81)
        .mapToInt(fraction ->
            label.applyAsInt(
                evaluatePoint(
                    part.axes().stream().mapToDouble(axis -> axis.at(fraction)).toArray())))
        .sorted()
        .toArray()[1];
  }

  private List<Integer> findAffectingParameters(LevelSet levelSet) {
    List<Integer> affectingParameters = new ArrayList<>();
    for (int j = 0; j < parameterBox.dimensions(); j++) {
      for (int axis : levelSet.axes()) {
        if (parametrization.affectsAxis(j, axis) && !affectingParameters.contains(j)) {
          affectingParameters.add(j);
        }
      }
    }
    return affectingParameters;
  }

  private List<Box> splitParameterBox(List<SortedSet<Double>> breakpoints) {
    List<Box> parts = List.of(parameterBox);
    for (int j = 0; j < breakpoints.size(); j++) {
      Box.Axis range = parameterBox.axis(j);
      double minWidth =
          Math.max(
              MIN_RELATIVE_WIDTH * range.width(),
              4 * Math.ulp(Math.max(Math.abs(range.low()), Math.abs(range.high()))));
      List<Double> endpoints = new ArrayList<>(List.of(range.low()));
      for (double value : breakpoints.get(j)) {
        if (value > endpoints.getLast() + minWidth && value < range.high() - minWidth) {
          endpoints.add(value);
        }
      }
      endpoints.add(range.high());
      List<Box> subdivided = new ArrayList<>();
      for (Box part : parts) {
        for (int i = 1; i < endpoints.size(); i++) {
          subdivided.add(part.withRange(j, endpoints.get(i - 1), endpoints.get(i)));
        }
      }
      parts = subdivided;
    }
    return parts;
  }

  private static Optional<Box> mergeAdjacent(Box first, Box second) {
    for (int j = 0; j < first.dimensions(); j++) {
      Box.Axis next = second.axis(j);
      if (first.axis(j).high() == next.low()
          && first.withRange(j, next.low(), next.high()).equals(second)) {
        return Optional.of(first.withRange(j, first.axis(j).low(), next.high()));
      }
    }
    return Optional.empty();
  }

  /** Returns a copy with {@code filter} added, or empty if no probe point is accepted. */
  public Optional<TrimmedSurface> withFilter(ToIntFunction<double[]> filter) {
    TrimmedSurface filtered =
        new TrimmedSurface(
            parametrization, parameterBox, normalSign, isBoundary, appendFilter(filter), 1);
    Supplier<double[]> probes =
        StandardSampler.SOBOL.sample(parameterBox, MAX_PROBES, new SplittableRandom(0));
    int hitCount = 0;
    int probeCount = 0;
    for (; probeCount < MAX_PROBES && hitCount < TARGET_HIT_COUNT; probeCount++) {
      hitCount += filtered.evaluateIfInside(probes.get()) == null ? 0 : 1;
    }
    return hitCount == 0
        ? Optional.empty()
        : Optional.of(
            new TrimmedSurface(
                parametrization,
                parameterBox,
                normalSign,
                isBoundary,
                filtered.filters,
                (double) hitCount / probeCount));
  }

  /** Returns the parts within {@code box}. A boundary on one of its faces must point outward. */
  public List<TrimmedSurface> clipToBox(Box box) {
    if (parametrization instanceof Face face) {
      return clipFaceToBox(face, box);
    }
    if (computeBounds().computeRelativeDistance(BoundingBox.of(box), box) > 0) {
      return List.of();
    }
    List<LevelSet> facePlanes = new ArrayList<>();
    for (int axis = 0; axis < box.dimensions(); axis++) {
      facePlanes.add(LevelSet.ofPlane(box, axis, box.axis(axis).low()));
      facePlanes.add(LevelSet.ofPlane(box, axis, box.axis(axis).high()));
    }
    BoundingBox inside = BoundingBox.of(box);
    return trimByLabel(
        facePlanes,
        point ->
            inside.computeRelativeDistance(BoundingBox.of(point, box.dimensions()), box) == 0
                ? 1
                : 0);
  }

  private List<TrimmedSurface> clipFaceToBox(Face face, Box box) {
    Box clippedBox = parameterBox;
    int j = 0;
    int boundarySign = 0;
    for (int axis = 0; axis < box.dimensions(); axis++) {
      Box.Axis range = box.axis(axis);
      double fixedValue = face.getFixedValue(axis);
      if (Double.isNaN(fixedValue)) {
        double low = Math.max(range.low(), parameterBox.axis(j).low());
        double high = Math.min(range.high(), parameterBox.axis(j).high());
        if (!(high - low
            > MIN_RELATIVE_WIDTH * Math.min(range.width(), parameterBox.axis(j).width()))) {
          return List.of();
        }
        clippedBox = clippedBox.withRange(j++, low, high);
      } else if (fixedValue < range.low() || fixedValue > range.high()) {
        return List.of();
      } else if (isBoundary && axis == face.getNormalAxis()) {
        boundarySign = fixedValue == range.low() ? -1 : fixedValue == range.high() ? 1 : 0;
      }
    }
    TrimmedSurface part =
        new TrimmedSurface(
            parametrization, clippedBox, normalSign, isBoundary, filters, fillFraction);
    if (filters.isEmpty()) {
      return boundarySign * normalSign < 0 ? List.of() : List.of(part);
    }
    int outward = boundarySign;
    return part
        .withFilter(point ->
            outward != 0 && outward * point[box.dimensions() + face.getNormalAxis()] < 0 ? 0 : 1)
        .stream()
        .toList();
  }

  /** Returns a bounding box, which is tight if the surface is flat and has no filters. */
  public BoundingBox computeBounds() {
    int dimensions = evaluatePoint(parameterBox.centre()).length / 2;
    double[] lows = parameterBox.axes().stream().mapToDouble(Box.Axis::low).toArray();
    double[] highs = parameterBox.axes().stream().mapToDouble(Box.Axis::high).toArray();
    if (parametrization instanceof Face && filters.isEmpty()) {
      return BoundingBox.of(evaluatePoint(lows), dimensions)
          .union(BoundingBox.of(evaluatePoint(highs), dimensions));
    }
    List<double[]> points =
        new ArrayList<>(
            List.of(
                samplePoints(
                    StandardSampler.SOBOL, filters.isEmpty() ? 1 : 256, new SplittableRandom(0))));
    int stepCount =
        isFlat() && filters.isEmpty()
            ? 1
            : lows.length == 1 ? 32 : lows.length == 2 ? 16 : lows.length == 3 ? 8 : 1;
    for (int index = 0;
        index < Math.min(MAX_PROBES, Math.pow(stepCount + 1, lows.length));
        index++) {
      double[] values = new double[lows.length];
      for (int j = 0, quotient = index; j < values.length; j++, quotient /= stepCount + 1) {
        values[j] = parameterBox.axis(j).at((double) (quotient % (stepCount + 1)) / stepCount);
      }
      Optional.ofNullable(evaluateIfInside(values)).ifPresent(points::add);
    }
    BoundingBox bounds =
        points.stream()
            .map(point -> BoundingBox.of(point, dimensions))
            .reduce(BoundingBox::union)
            .orElseThrow();
    // Add a margin: a curved or filtered surface may extend beyond the sampled points.
    double margin = !filters.isEmpty() ? 0.1 : isFlat() ? 0 : 2.0 / (stepCount * stepCount);
    for (int axis = 0; axis < dimensions; axis++) {
      double padding = margin * (bounds.getHigh(axis) - bounds.getLow(axis));
      bounds =
          bounds.withRange(axis, bounds.getLow(axis) - padding, bounds.getHigh(axis) + padding);
    }
    return bounds;
  }

  /** Returns the total variation of each coordinate over the range of {@code parameter}. */
  public double[] computeCoordinateVariation(int parameter) {
    int stepCount = isFlat() ? 1 : 8;
    double[] values = parameterBox.centre();
    double[] previousPoint = new double[0];
    double[] variation = new double[evaluatePoint(values).length / 2];
    for (int step = 0; step <= stepCount; step++) {
      values[parameter] = parameterBox.axis(parameter).at((double) step / stepCount);
      double[] point = evaluatePoint(values);
      for (int axis = 0; step > 0 && axis < variation.length; axis++) {
        variation[axis] += Math.abs(point[axis] - previousPoint[axis]);
      }
      previousPoint = point;
    }
    return variation;
  }

  /** Returns a supplier that will be called for {@code count} points. */
  public Supplier<double[]> createPointSupplier(
      Sampler sampler, int count, RandomGenerator random) {
    if (parameterBox.dimensions() == 0) {
      return () -> Objects.requireNonNull(evaluateIfInside(new double[0]));
    }
    // Chebyshev clustering in a sphere's parameters would undersample its equator.
    Sampler effectiveSampler =
        !isFlat() && parameterBox.dimensions() > 1 && sampler == StandardSampler.CHEBYSHEV
            ? StandardSampler.SOBOL
            : sampler;
    return new Supplier<>() {
      private Supplier<double[]> candidates = () -> new double[0];
      private int remainingCandidates;
      private int remainingCount = count;
      private int batchCount;

      @Override
      public double[] get() {
        for (int rejectionCount = 0; rejectionCount < 1000 * MAX_PROBES; rejectionCount++) {
          if (remainingCandidates == 0) {
            // Consume each batch fully: a partly consumed grid would leave a strip unsampled.
            remainingCandidates =
                filters.isEmpty()
                    ? count
                    : (int)
                        Math.min(
                            Integer.MAX_VALUE, 0.6 * remainingCount / fillFraction + ++batchCount);
            candidates = effectiveSampler.sample(parameterBox, remainingCandidates, random);
          }
          remainingCandidates--;
          double[] values = candidates.get();
          if (values.length != parameterBox.dimensions()) {
            throw new InputException(
                "The sampler returned a point with "
                    + values.length
                    + " coordinates, but the domain has "
                    + parameterBox.dimensions()
                    + ".");
          }
          double[] point = evaluateIfInside(values);
          if (point != null) {
            remainingCount--;
            return point;
          }
        }
        throw new InputException(
            "The sampler returned no point inside the region in "
                + 1000 * MAX_PROBES
                + " attempts. Use a sampler that covers the entire domain.");
      }
    };
  }

  /** Returns {@code count} points at once. */
  public double[][] samplePoints(Sampler sampler, int count, RandomGenerator random) {
    Supplier<double[]> supplier = createPointSupplier(sampler, count, random);
    double[][] points = new double[count][];
    for (int i = 0; i < count; i++) {
      points[i] = supplier.get();
    }
    return points;
  }
}
