package org.ulmus.geometry.regions;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.input.InputException;
import org.ulmus.numerics.SobolSequence;

/** The part of a box where a condition on the coordinates holds. Immutable. */
public final class Region {
  /** The offset along the normal at which a surface's sides are tested, relative to the box. */
  private static final double RELATIVE_NORMAL_OFFSET = 1e-10;

  private static final int MAX_SURFACES = 600;

  private final Box box;
  private final Expr condition;
  private final Evaluator indicator;
  private final List<LevelSet> levelSets;

  /** Each comparison in {@code condition} must describe planes, balls or ellipsoids. */
  public Region(Box box, Expr condition) {
    int surfaceCount = LevelSet.findComparisonDifferences(condition).size();
    if (surfaceCount > MAX_SURFACES) {
      throw new InputException(
          "The region has "
              + surfaceCount
              + " bounding planes and balls; the maximum is "
              + MAX_SURFACES
              + ". Simplify it.");
    }
    this.box = box;
    this.condition = condition;
    indicator = new Evaluator(condition, box.coordinates());
    levelSets = LevelSet.of(condition, box);
  }

  /** Returns the whole of a box. */
  public static Region of(Box box) {
    return new Region(box, Expr.ONE);
  }

  /** Returns whether a condition could bound a region. */
  public static boolean canBeBoundedBy(Expr condition, Box box) {
    return Quadrics.findSurfaces(condition, box).isPresent();
  }

  /** Returns the enclosing box. */
  public Box getBox() {
    return box;
  }

  /** Returns the condition, which is 1 for the whole box. */
  public Expr getCondition() {
    return condition;
  }

  /** Returns whether this is the whole box. */
  public boolean isBox() {
    return condition.equals(Expr.ONE);
  }

  /** Returns the subset of this region where the condition {@code other} is also true. */
  public Region intersect(Expr other) {
    return other.equals(Expr.ONE) ? this : new Region(box, isBox() ? other : condition.and(other));
  }

  /** Returns the level sets across which the condition may change value. */
  public List<LevelSet> getLevelSets() {
    return levelSets;
  }

  /** Returns whether {@code point} is in the region, with no tolerance for rounding errors. */
  public boolean containsStrictly(double[] point) {
    for (int i = 0; i < box.dimensions(); i++) {
      if (!(point[i] >= box.axis(i).low() && point[i] <= box.axis(i).high())) {
        return false;
      }
    }
    return indicator.evaluate(point) > 0;
  }

  /** Returns whether a point is inside or, up to rounding, on the boundary. */
  public boolean contains(double[] point) {
    if (!box.contains(point)) {
      return false;
    }
    if (isBox() || indicator.evaluate(point) > 0) {
      return true;
    }
    // Test many directions, because few of them point inside at an acute corner.
    SobolSequence directions = new SobolSequence(box.dimensions(), new SplittableRandom(0));
    for (int attempt = 0; attempt < 64; attempt++) {
      double[] offsetPoint = directions.get();
      for (int i = 0; i < offsetPoint.length; i++) {
        offsetPoint[i] =
            point[i] + (4 * offsetPoint[i] - 2) * Box.BOUNDARY_TOLERANCE * box.axis(i).width();
      }
      if (indicator.evaluate(offsetPoint) > 0) {
        return true;
      }
    }
    return false;
  }

  /** Returns {@code point} offset slightly along its normal; {@code direction} is 1 or -1. */
  public double[] offsetAlongNormal(double[] point, int direction) {
    int dimensions = box.dimensions();
    double length = 0;
    for (int i = 0; i < dimensions; i++) {
      length = Math.max(length, Math.abs(point[dimensions + i]) * box.axis(i).width());
    }
    double[] offsetPoint = point.clone();
    for (int i = 0; i < dimensions && length > 0; i++) {
      double width = box.axis(i).width();
      offsetPoint[i] +=
          direction
              * point[dimensions + i]
              * width
              / length
              * Math.max(RELATIVE_NORMAL_OFFSET * width, 64 * Math.ulp(point[i]));
    }
    return offsetPoint;
  }

  /** Returns 1 if the normal of {@code point} points out of the region, -1 if into it, else 0. */
  public int computeNormalOrientation(double[] point) {
    return (containsStrictly(offsetAlongNormal(point, -1)) ? 1 : 0)
        - (containsStrictly(offsetAlongNormal(point, 1)) ? 1 : 0);
  }

  /** Returns the region's interior within {@code subBox}, or empty if sampling finds no point. */
  public Optional<TrimmedSurface> findInterior(Box subBox) {
    TrimmedSurface untrimmed = TrimmedSurface.of(Face.ofInterior(subBox));
    return isBox()
        ? Optional.of(untrimmed)
        : untrimmed.withFilter(point -> containsStrictly(point) ? 1 : 0);
  }

  /** Returns the spatial boundary, excluding the faces of the {@code periodic} coordinates. */
  public List<TrimmedSurface> findBoundary(List<String> periodic) {
    return Stream.concat(
            findOuterBoundary().stream()
                .filter(boxFace ->
                    !periodic.contains(
                        box.names().get(boxFace.getFace().orElseThrow().getNormalAxis()))),
            findInnerBoundary().stream())
        .toList();
  }

  /** Returns the parts of the boundary that lie on the box's spatial faces. */
  public List<TrimmedSurface> findOuterBoundary() {
    List<TrimmedSurface> parts = new ArrayList<>();
    for (int axis = 0; axis < box.dimensions(); axis++) {
      for (int end = 0; end < 2 && !box.isTime(axis); end++) {
        TrimmedSurface boxFace =
            TrimmedSurface.of(
                Face.ofInterior(box)
                    .withFixedCoordinate(
                        axis, end == 0 ? box.axis(axis).low() : box.axis(axis).high()));
        parts.addAll(
            isBox()
                ? List.of(boxFace)
                : boxFace.trimByLabel(levelSets, this::computeNormalOrientation));
      }
    }
    return parts;
  }

  /** Returns the boundary that lies inside the box. */
  public List<TrimmedSurface> findInnerBoundary() {
    List<TrimmedSurface> parts = new ArrayList<>();
    for (Parametrization surface : Quadrics.findSurfaces(condition, box).orElseThrow()) {
      if (surface instanceof Face face && face.getBoundarySign(face.getNormalAxis()) != 0) {
        continue;
      }
      for (TrimmedSurface inBox : TrimmedSurface.ofUntrimmed(surface).clipToBox(box)) {
        inBox
            .trimByLabel(levelSets, this::computeNormalOrientation)
            .forEach(part -> parts.add(part.asBoundary()));
      }
    }
    return parts;
  }
}
