package org.ulmus.problem;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.Shape;
import org.ulmus.geometry.regions.Face;
import org.ulmus.geometry.regions.LevelSet;
import org.ulmus.geometry.regions.Region;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;

/** The subset of the region on which a condition applies. */
public final class Location {
  /** Finds the surfaces of a location, given the region and its boundary. */
  private interface SurfaceFinder {
    List<TrimmedSurface> findSurfaces(Region region, Supplier<List<TrimmedSurface>> boundary);
  }

  private final String text;
  private final SurfaceFinder finder;

  /** The fixed coordinates, if the location is an intersection of coordinate planes. */
  private final Map<String, Double> planes;

  /** The predicate of the {@code where} clause, or 1 if there is none. */
  private final Expr filter;

  private Location(String text, Map<String, Double> planes, SurfaceFinder finder) {
    this(text, planes, Expr.ONE, finder);
  }

  private Location(String text, Map<String, Double> planes, Expr filter, SurfaceFinder finder) {
    this.filter = filter;
    this.text = text;
    this.planes = planes;
    this.finder = finder;
  }

  /** Returns the entire spatial boundary at all times, excluding periodic faces. */
  public static Location boundary() {
    return new Location("boundary", Map.of(), (_, boundary) -> boundary.get());
  }

  /** Returns the part of the boundary that lies on the domain's box. */
  public static Location outer() {
    return new Location(
        "outer",
        Map.of(),
        (_, boundary) ->
            boundary.get().stream()
                .filter(surface ->
                    surface
                        .getFace()
                        .filter(face -> face.getBoundarySign(face.getNormalAxis()) != 0)
                        .isPresent())
                .toList());
  }

  /** Returns the part of the boundary that lies on a shape's surface. */
  public static Location on(Shape shape) {
    return shape.equals(Shape.domain())
        ? outer()
        : new Location(
            shape.toString(),
            Map.of(),
            (region, boundary) -> {
              Expr condition = shape.inside(region.getBox());
              Evaluator inside = new Evaluator(condition, region.getBox().coordinates());
              return trimSurfaces(
                  boundary.get(),
                  LevelSet.of(condition, region.getBox()),
                  point ->
                      inside.evaluate(region.offsetAlongNormal(point, 1))
                          != inside.evaluate(region.offsetAlongNormal(point, -1)));
            });
  }

  /**
   * Returns the plane on which a coordinate equals {@code value}, on the boundary or in the
   * interior.
   */
  public static Location at(String coordinate, double value) {
    return intersectPlanes(Map.of(coordinate, value));
  }

  /** Returns the intersection of this location with the plane {@code coordinate = value}. */
  public Location and(String coordinate, double value) {
    if (planes.isEmpty() || !filter.equals(Expr.ONE) || planes.containsKey(coordinate)) {
      throw new InputException(
          "'"
              + this
              + "' cannot be combined with "
              + coordinate
              + " = "
              + Expr.constant(value)
              + ". Write a separate condition for each location.");
    }
    Map<String, Double> combined = new LinkedHashMap<>(planes);
    combined.put(coordinate, value);
    return intersectPlanes(combined);
  }

  /** Returns the subset on which {@code condition}, a predicate of the coordinates, is true. */
  public Location where(Expr condition) {
    if (!condition.find(Op.UNKNOWN).isEmpty()
        || !Constraint.findParameters(condition).isEmpty()
        || !(condition.op().isLogical() || condition.isConstant())) {
      throw new InputException(
          "'" + condition + "' cannot follow 'where'. Compare coordinates, as in 'where x < 1'.");
    }
    return new Location(
        text + " where " + condition,
        planes,
        filter.equals(Expr.ONE) ? condition : filter.and(condition),
        (region, boundary) -> {
          Evaluator predicate = new Evaluator(condition, region.getBox().coordinatesAndNormal());
          return trimSurfaces(
              finder.findSurfaces(region, boundary),
              LevelSet.of(condition, region.getBox()),
              point -> predicate.evaluate(point) > 0);
        });
  }

  private static List<TrimmedSurface> trimSurfaces(
      List<TrimmedSurface> surfaces, List<LevelSet> levelSets, Predicate<double[]> predicate) {
    return surfaces.stream()
        .flatMap(surface ->
            surface.trimByLabel(levelSets, point -> predicate.test(point) ? 1 : 0).stream())
        .toList();
  }

  private static Location intersectPlanes(Map<String, Double> planes) {
    String text =
        planes.entrySet().stream()
            .map(plane -> plane.getKey() + " = " + Expr.constant(plane.getValue()))
            .collect(Collectors.joining(", "));
    return new Location(
        text,
        planes,
        (region, boundary) -> {
          Box box = region.getBox();
          Face face = Face.ofInterior(box);
          for (Map.Entry<String, Double> plane : planes.entrySet()) {
            int axis = box.names().indexOf(plane.getKey());
            if (axis < 0) {
              throw new InputException(
                  "'"
                      + plane.getKey()
                      + "' is not a coordinate. "
                      + NameSuggestions.suggest(plane.getKey(), box.names()));
            }
            if (!box.axis(axis).contains(plane.getValue())) {
              throw new InputException(
                  "The location "
                      + text
                      + " is outside the domain "
                      + box
                      + ". Move the condition, or extend the domain.");
            }
            face =
                face.withFixedCoordinate(
                    axis,
                    region.isBox()
                        ? plane.getValue()
                        : snapToBoundary(axis, plane.getValue(), box, boundary.get()));
          }
          return region.isBox() ? List.of(TrimmedSurface.of(face)) : clipToRegion(region, face);
        });
  }

  /**
   * Snaps {@code value} to a boundary face within rounding error, so that 0.1*3 matches a face at
   * 0.3.
   */
  private static double snapToBoundary(
      int axis, double value, Box box, List<TrimmedSurface> boundary) {
    return boundary.stream()
        .flatMap(surface -> surface.getFace().stream())
        .mapToDouble(face -> face.getFixedValue(axis))
        .filter(position -> Math.abs(position - value) < 1e-12 * box.axis(axis).width())
        .findFirst()
        .orElse(value);
  }

  private static List<TrimmedSurface> clipToRegion(Region region, Face face) {
    TrimmedSurface untrimmed = TrimmedSurface.of(face);
    if (face.getNormalAxis() < 0) {
      return trimSurfaces(List.of(untrimmed), region.getLevelSets(), region::contains);
    }
    Stream<TrimmedSurface> bounding =
        untrimmed.trimByLabel(region.getLevelSets(), region::computeNormalOrientation).stream()
            .map(TrimmedSurface::asBoundary);
    List<TrimmedSurface> interior =
        trimSurfaces(
            List.of(untrimmed),
            region.getLevelSets(),
            point ->
                region.containsStrictly(region.offsetAlongNormal(point, 1))
                    && region.containsStrictly(region.offsetAlongNormal(point, -1)));
    return Stream.concat(bounding, interior.stream()).toList();
  }

  /** Returns the coordinates that this location fixes, with their values. */
  public Map<String, Double> planes() {
    return Collections.unmodifiableMap(planes);
  }

  /** Returns the condition of {@link #where}, or 1. */
  public Expr filter() {
    return filter;
  }

  /**
   * Returns the surfaces that form this location in {@code region}, whose boundary is {@code
   * boundary}.
   *
   * @hidden
   */
  public List<TrimmedSurface> findSurfaces(Region region, Supplier<List<TrimmedSurface>> boundary) {
    List<TrimmedSurface> surfaces = finder.findSurfaces(region, boundary);
    if (surfaces.isEmpty()) {
      throw new InputException(
          boundary.get().isEmpty() && planes.isEmpty()
              ? "The domain has only time or periodic coordinates, so it has no boundary. Specify a"
                  + " time, as in 'on t = 0'."
              : "The location '"
                  + this
                  + "' does not intersect the "
                  + (planes.isEmpty() ? "region's boundary" : "region")
                  + ". Correct it, or remove the condition.");
    }
    return surfaces;
  }

  @Override
  public String toString() {
    return text;
  }
}
