package org.ulmus.mesh;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ulmus.forms.ComputationalDomain;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.regions.BoundingBox;
import org.ulmus.geometry.regions.Face;
import org.ulmus.geometry.regions.Region;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.numerics.Vectors;

/**
 * The intersection of one subdomain with a box, with the boundaries and conditions in it.
 * Immutable.
 */
public final class Cell {
  /**
   * A split moves to a corner or an edge within this fraction of the width from the midpoint, so
   * that the corner or edge lies on the cell boundary.
   */
  private static final double SPLIT_SNAP_FRACTION = 0.37;

  private static final int MAX_LEVEL_SET_AXES = 10;

  public final int subdomainIndex;

  /** The bounding box of this part of the subdomain. */
  public final Box box;

  public final Optional<TrimmedSurface> interior;

  /** The parts of the subdomain boundary that are not on a face of the box. */
  public final List<TrimmedSurface> cutBoundaries;

  /**
   * The subdomain boundary in the box, including on its faces, but excluding the domain's faces.
   */
  private final List<TrimmedSurface> boundary;

  /** For each condition, the surfaces in this cell on which it applies. */
  public final List<List<TrimmedSurface>> conditions;

  /** The boundary and condition surfaces of the entire subdomain. */
  private final List<TrimmedSurface> subdomainSurfaces;

  private final Region subdomain;

  private Cell(
      int subdomainIndex,
      Region subdomain,
      List<TrimmedSurface> subdomainSurfaces,
      Box box,
      List<TrimmedSurface> boundary,
      List<List<TrimmedSurface>> conditions) {
    this.subdomainIndex = subdomainIndex;
    this.subdomain = subdomain;
    this.subdomainSurfaces = subdomainSurfaces;
    this.box = box;
    this.boundary = clipToBox(boundary, box);
    this.conditions = conditions.stream().map(surfaces -> clipToBox(surfaces, box)).toList();
    cutBoundaries = excludeBoxFaces(this.boundary, box);
    interior =
        cutBoundaries.isEmpty()
            ? Optional.of(TrimmedSurface.of(Face.ofInterior(box)))
            : subdomain.findInterior(box);
  }

  /** Returns the cell that covers an entire subdomain. */
  public static Cell of(ComputationalDomain computationalDomain, int subdomainIndex) {
    List<List<TrimmedSurface>> conditions =
        computationalDomain.conditionSurfaces.stream()
            .map(conditionSurfaces ->
                conditionSurfaces.stream()
                    .flatMap(surface ->
                        computationalDomain
                            .subdomains
                            .restrictSurface(surface, subdomainIndex)
                            .stream())
                    .toList())
            .toList();
    List<TrimmedSurface> subdomainBoundary =
        computationalDomain.subdomains.boundaries.get(subdomainIndex);
    List<TrimmedSurface> subdomainSurfaces =
        Stream.concat(subdomainBoundary.stream(), conditions.stream().flatMap(List::stream))
            .filter(surface ->
                surface.getParameterBox().dimensions()
                    == computationalDomain.domain.dimensions() - 1)
            .toList();
    return createTightCell(
            subdomainIndex,
            computationalDomain.subdomains.regions.get(subdomainIndex),
            subdomainSurfaces,
            computationalDomain.domain,
            subdomainBoundary,
            conditions)
        .orElseThrow();
  }

  private static Optional<Cell> createTightCell(
      int subdomainIndex,
      Region subdomain,
      List<TrimmedSurface> subdomainSurfaces,
      Box box,
      List<TrimmedSurface> boundary,
      List<List<TrimmedSurface>> conditions) {
    List<TrimmedSurface> localBoundary = clipToBox(boundary, box);
    if (excludeBoxFaces(localBoundary, box).isEmpty()) {
      return subdomain.containsStrictly(box.centre())
          ? Optional.of(
              new Cell(
                  subdomainIndex, subdomain, subdomainSurfaces, box, localBoundary, conditions))
          : Optional.empty();
    }
    int[] levelSetAxes =
        subdomain.getLevelSets().stream()
            .flatMap(levelSet -> levelSet.axes().stream())
            .distinct()
            .mapToInt(axis -> axis)
            .toArray();
    Box tightBox = box;
    if (levelSetAxes.length <= MAX_LEVEL_SET_AXES) {
      // The subdomain's extreme coordinates are on its boundary or at a corner of the box.
      BoundingBox bounds =
          localBoundary.stream()
              .map(TrimmedSurface::computeBounds)
              .reduce(BoundingBox::union)
              .orElseThrow();
      for (int corner = 0; corner < 1 << levelSetAxes.length; corner++) {
        double[] point = box.centre();
        for (int i = 0; i < levelSetAxes.length; i++) {
          point[levelSetAxes[i]] =
              box.axis(levelSetAxes[i]).at((corner >> i & 1) == 0 ? 1e-6 : 1 - 1e-6);
        }
        bounds =
            subdomain.containsStrictly(point)
                ? bounds.union(BoundingBox.of(point, point.length))
                : bounds;
      }
      for (int axis : levelSetAxes) {
        Box.Axis range = box.axis(axis);
        double low =
            bounds.getLow(axis) > range.at(1e-4)
                ? snapToFace(bounds.getLow(axis), axis, box, subdomainSurfaces)
                : range.low();
        double high =
            bounds.getHigh(axis) < range.at(1 - 1e-4)
                ? snapToFace(bounds.getHigh(axis), axis, box, subdomainSurfaces)
                : range.high();
        if (!(low < high)) {
          return Optional.empty();
        }
        tightBox = tightBox.withRange(axis, low, high);
      }
    }
    return Optional.of(
        new Cell(
            subdomainIndex, subdomain, subdomainSurfaces, tightBox, localBoundary, conditions));
  }

  private static List<TrimmedSurface> clipToBox(List<TrimmedSurface> surfaces, Box box) {
    List<TrimmedSurface> parts = new ArrayList<>();
    surfaces.forEach(surface -> parts.addAll(surface.clipToBox(box)));
    return parts;
  }

  private static List<TrimmedSurface> excludeBoxFaces(List<TrimmedSurface> surfaces, Box box) {
    return surfaces.stream()
        .filter(surface ->
            surface
                .getFace()
                .filter(face -> {
                  int axis = face.getNormalAxis();
                  return face.getFixedValue(axis) == box.axis(axis).low()
                      || face.getFixedValue(axis) == box.axis(axis).high();
                })
                .isEmpty())
        .toList();
  }

  /** Splits the cell at {@code position} along {@code axis}, and returns the nonempty parts. */
  public List<Cell> split(int axis, double position) {
    Box.Axis range = box.axis(axis);
    return Stream.of(
            box.withRange(axis, range.low(), position), box.withRange(axis, position, range.high()))
        .flatMap(half ->
            createTightCell(
                subdomainIndex, subdomain, subdomainSurfaces, half, boundary, conditions)
                .stream())
        .toList();
  }

  /** Returns the split coordinate along {@code axis}: the midpoint, or a corner near it. */
  public double findSplitPosition(int axis) {
    Box.Axis range = box.axis(axis);
    double middle = range.at(0.5);
    return streamSurfaces()
        .filter(surface -> surface.isFlat() && surface.getFillFraction() == 1)
        .map(TrimmedSurface::computeBounds)
        .flatMap(bounds -> Stream.of(bounds.getLow(axis), bounds.getHigh(axis)))
        .filter(end -> Math.abs(end - middle) < SPLIT_SNAP_FRACTION * range.width())
        .min(Comparator.comparingDouble(end -> Math.abs(end - middle)))
        .map(end -> snapToFace(end, axis, box, subdomainSurfaces))
        .orElse(middle);
  }

  /**
   * Snaps {@code position} to a face of {@code subdomainSurfaces} within rounding error.
   * Intersections of boundaries are computed numerically, but a split must coincide with the face
   * exactly.
   */
  private static double snapToFace(
      double position, int axis, Box box, List<TrimmedSurface> subdomainSurfaces) {
    double tolerance = Math.max(1e-9 * box.axis(axis).width(), 16 * Math.ulp(position));
    return subdomainSurfaces.stream()
        .flatMap(surface -> surface.getFace().stream())
        .mapToDouble(face -> face.getFixedValue(axis))
        .filter(facePosition -> Math.abs(facePosition - position) < tolerance)
        .findFirst()
        .orElse(position);
  }

  private Stream<TrimmedSurface> streamSurfaces() {
    return Stream.concat(boundary.stream(), conditions.stream().flatMap(List::stream));
  }

  /**
   * Returns whether boundary or condition surfaces meet in or next to this cell, where the solution
   * may be singular.
   */
  public boolean hasCorner() {
    Box paddedBox = box;
    for (int axis = 0; axis < box.dimensions(); axis++) {
      paddedBox = paddedBox.withRange(axis, box.axis(axis).at(-0.01), box.axis(axis).at(1.01));
    }
    List<BoundingBox> surfaceBounds =
        clipToBox(subdomainSurfaces, paddedBox).stream()
            .map(TrimmedSurface::computeBounds)
            .toList();
    return surfaceBounds.stream()
        .anyMatch(bounds ->
            IntStream.range(0, box.dimensions())
                .anyMatch(axis ->
                    Math.abs(bounds.getLow(axis) - surfaceBounds.getFirst().getLow(axis))
                            + Math.abs(
                                bounds.getHigh(axis) - surfaceBounds.getFirst().getHigh(axis))
                        > 1e-3 * box.axis(axis).width()));
  }

  /**
   * Returns the endpoints of straight boundary and condition segments in this cell. The list is
   * empty unless the domain is two-dimensional.
   */
  public List<BoundingBox> findCorners() {
    return subdomainSurfaces.stream()
        .filter(surface -> box.dimensions() == 2 && surface.isFlat())
        .flatMap(surface ->
            DoubleStream.of(0, 1)
                .mapToObj(end ->
                    surface.evaluatePoint(
                        new double[] {surface.getParameterBox().axis(0).at(end)})))
        .filter(box::contains)
        .map(point -> BoundingBox.of(point, 2))
        .toList();
  }

  /**
   * Returns whether a condition in this cell has codimension 2 or more, such as a pressure fixed at
   * a point.
   */
  public boolean hasLowDimensionalCondition() {
    return conditions.stream()
        .flatMap(List::stream)
        .anyMatch(surface -> surface.getParameterBox().dimensions() < box.dimensions() - 1);
  }

  /** Returns the volume, as a fraction of that of the domain's box. */
  public double getRelativeVolume() {
    double volume = interior.map(TrimmedSurface::getFillFraction).orElse(0.0);
    for (int axis = 0; axis < box.dimensions(); axis++) {
      volume *= getRelativeWidth(axis);
    }
    return volume;
  }

  /** Returns the geometric mean of the relative widths. */
  public double getRelativeSize() {
    return Vectors.computeGeometricMean(
        IntStream.range(0, box.dimensions()).mapToDouble(this::getRelativeWidth).toArray());
  }

  /** Returns the width along {@code axis}, as a fraction of the domain's. */
  public double getRelativeWidth(int axis) {
    return box.axis(axis).width() / subdomain.getBox().axis(axis).width();
  }

  /**
   * Returns whether the width along {@code axis} is far enough above rounding error for a
   * bisection.
   */
  public boolean canSplit(int axis) {
    return getRelativeWidth(axis) > (subdomain.isBox() ? 1e-13 : 1e-8)
        && box.axis(axis).width() > 1e5 * Math.ulp(box.axis(axis).at(0.5));
  }
}
