package org.ulmus.geometry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.ulmus.expr.Expr;
import org.ulmus.input.InputException;
import org.ulmus.numerics.Vectors;

/** A set of points in space. Corners and centers have one entry per spatial coordinate. */
public final class Shape {
  /** The maximum number of vertices of a polygon. */
  public static final int MAX_VERTICES = 256;

  private static final Shape DOMAIN = new Shape("domain", _ -> Expr.ONE);

  private final String text;
  private final Function<List<Expr>, Expr> condition;

  private Shape(String text, Function<List<Expr>, Expr> condition) {
    this.text = text;
    this.condition = condition;
  }

  /** Returns the whole domain. */
  public static Shape domain() {
    return DOMAIN;
  }

  /** Returns the box between two opposite corners. */
  public static Shape box(double[] corner, double[] opposite) {
    double[] first = corner.clone();
    double[] second = opposite.clone();
    String text = "box(" + formatPoint(first) + ", " + formatPoint(second) + ")";
    return new Shape(
        text,
        space -> {
          requireDimensions(text, space, first, second);
          List<Expr> inequalities = new ArrayList<>();
          for (int i = 0; i < first.length; i++) {
            if (first[i] == second[i]) {
              throw new InputException(
                  text + " has no width along " + space.get(i) + ". Give two opposite corners.");
            }
            inequalities.add(Expr.constant(Math.min(first[i], second[i])).atMost(space.get(i)));
            inequalities.add(space.get(i).atMost(Expr.constant(Math.max(first[i], second[i]))));
          }
          return inequalities.stream().reduce(Expr::and).orElseThrow();
        });
  }

  /** Returns an interval, a disk or a ball. */
  public static Shape ball(double[] center, double radius) {
    double[] centerCopy = center.clone();
    String text = "ball(" + formatPoint(centerCopy) + ", " + Expr.constant(radius) + ")";
    if (!(radius > 0 && Double.isFinite(radius)) || centerCopy.length > 3) {
      throw new InputException(text + " needs a radius above 0, and at most three dimensions.");
    }
    return new Shape(
        text,
        space -> {
          requireDimensions(text, space, centerCopy);
          return IntStream.range(0, centerCopy.length)
              .mapToObj(i -> space.get(i).minus(centerCopy[i]).pow(2))
              .reduce(Expr.ZERO, Expr::plus)
              .atMost(Expr.constant(radius * radius));
        });
  }

  /** Returns a polygon in the first two spatial coordinates, extruded along any third. */
  public static Shape polygon(double[]... vertices) {
    double[][] corners = Arrays.stream(vertices).map(double[]::clone).toArray(double[][]::new);
    if (corners.length < 3 || corners.length > MAX_VERTICES) {
      throw new InputException(
          "A polygon needs 3 to " + MAX_VERTICES + " vertices, not " + corners.length + ".");
    }
    String text =
        Arrays.stream(corners)
            .map(Shape::formatPoint)
            .collect(Collectors.joining(", ", "polygon(", ")"));
    return new Shape(
        text,
        space -> {
          if (space.size() < 2) {
            throw new InputException(
                "A polygon needs two space coordinates, and the domain has " + space + ".");
          }
          requireDimensions(text, space.subList(0, 2), corners);
          return computeWindingNumber(corners, space.get(0), space.get(1)).not().not();
        });
  }

  /** Counts the edges that cross a ray from (x, y) in the +x direction: upward minus downward. */
  private static Expr computeWindingNumber(double[][] corners, Expr x, Expr y) {
    Expr sum = Expr.ZERO;
    for (int i = 0; i < corners.length; i++) {
      double[] from = corners[i];
      double[] to = corners[(i + 1) % corners.length];
      if (from[1] != to[1]) {
        Expr edge = y.minus(from[1]).times((to[0] - from[0]) / (to[1] - from[1])).plus(from[0]);
        Expr crosses =
            Expr.constant(Math.min(from[1], to[1]))
                .atMost(y)
                .and(y.lessThan(Expr.constant(Math.max(from[1], to[1]))))
                .and(x.lessThan(edge));
        sum = to[1] > from[1] ? sum.plus(crosses) : sum.minus(crosses);
      }
    }
    return sum;
  }

  /** Returns the union of this shape and {@code other}. */
  public Shape union(Shape other) {
    return combine(" + ", other, Expr::or);
  }

  /** Returns the set difference of this shape and {@code other}. */
  public Shape minus(Shape other) {
    return combine(" - ", other, (included, excluded) -> included.and(excluded.not()));
  }

  /** Returns the intersection of this shape and {@code other}. */
  public Shape intersection(Shape other) {
    return combine(" & ", other, Expr::and);
  }

  private Shape combine(String symbol, Shape other, BinaryOperator<Expr> operator) {
    return new Shape(
        "(" + text + symbol + other.text + ")",
        space -> operator.apply(condition.apply(space), other.condition.apply(space)));
  }

  /** Returns an equal shape whose {@link #toString} is {@code name}. */
  public Shape named(String name) {
    // Memoized: named shapes may nest, so evaluating each reference could take exponential time.
    Map<List<Expr>, Expr> cache = new ConcurrentHashMap<>();
    return new Shape(name, space -> cache.computeIfAbsent(space, condition));
  }

  /** Returns the indicator function in the coordinates of {@code domain}: 1 inside, 0 outside. */
  public Expr inside(Box domain) {
    return condition.apply(
        IntStream.range(0, domain.dimensions())
            .filter(axis -> !domain.isTime(axis))
            .mapToObj(domain.coordinates()::get)
            .toList());
  }

  private static void requireDimensions(String text, List<Expr> space, double[]... points) {
    for (double[] point : points) {
      if (point.length != space.size() || !Double.isFinite(Vectors.computeMaxNorm(point))) {
        throw new InputException(
            "In "
                + text
                + ", "
                + formatPoint(point)
                + " must have a finite number for each of "
                + space
                + ".");
      }
    }
  }

  private static String formatPoint(double[] point) {
    return Arrays.stream(point).mapToObj(Expr::constant).toList().toString();
  }

  /** Returns the shape in problem-file syntax. */
  @Override
  public String toString() {
    return text;
  }

  /**
   * Restores a shape from a {@code condition} that {@link #inside} returned. It is valid only in
   * the same domain.
   *
   * @hidden
   */
  public static Shape ofCondition(String name, Expr condition) {
    return new Shape(name, _ -> condition);
  }
}
