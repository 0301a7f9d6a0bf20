package org.ulmus.problem;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Scope;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.Shape;
import org.ulmus.geometry.regions.TrimmedSurface;
import org.ulmus.input.InputException;

/** The differential operators whose definition depends on the domain. */
final class DifferentialOperators {
  private DifferentialOperators() {}

  /** Returns a scope with these names, {@code lap}, {@code dn} and {@code inside}. */
  static Scope createScope(Box box, Map<String, Expr> names, Map<String, Shape> shapes) {
    Scope baseScope = new Scope(names, Map.of(), Map.of());
    Map<String, Shape> shapesSnapshot = new LinkedHashMap<>(shapes);
    return new Scope(
        names,
        Map.of(
            "lap",
                expr ->
                    sumOverSpaceAxes(box, "lap", axis -> expr.diff(box.coordinates().get(axis), 2)),
            "dn", expr -> createNormalDerivative(box, expr)),
        Map.of(
            "inside",
            tokens -> {
              int start = tokens.getOffset();
              Shape shape = new ShapeReader(tokens, baseScope, shapesSnapshot).parseShape();
              return tokens.withErrorOffset(start, () -> shape.inside(box));
            }));
  }

  static Expr createNormalDerivative(Box box, Expr expr) {
    return sumOverSpaceAxes(
        box, "dn", axis -> box.normal().get(axis).times(expr.diff(box.coordinates().get(axis))));
  }

  private static Expr sumOverSpaceAxes(Box box, String operator, IntFunction<Expr> term) {
    return IntStream.range(0, box.dimensions())
        .filter(axis -> !box.axes().get(axis).name().equals(Box.TIME))
        .mapToObj(term)
        .reduce(Expr::plus)
        .orElseThrow(() ->
            new InputException(
                operator + " needs a space coordinate, but the domain has only time."));
  }

  /**
   * Throws if {@code expr} uses {@code dn} and one of {@code surfaces} has no unique outward
   * normal.
   */
  static void requireNormal(String text, Expr expr, List<TrimmedSurface> surfaces, Box domain) {
    if (expr.nodes().stream().anyMatch(domain.normal()::contains)
        && !surfaces.stream().allMatch(surface -> hasOutwardNormal(surface, domain))) {
      throw new InputException(
          "'"
              + text
              + "' uses dn where there is no unique outward normal. Use it on the boundary, or"
              + " write a derivative such as u_x.");
    }
  }

  private static boolean hasOutwardNormal(TrimmedSurface surface, Box domain) {
    double[] point = surface.evaluatePoint(surface.getParameterBox().centre());
    double squaredNorm =
        IntStream.range(0, domain.dimensions())
            .filter(axis -> !domain.isTime(axis))
            .mapToDouble(axis -> Math.pow(point[domain.dimensions() + axis], 2))
            .sum();
    return Math.abs(squaredNorm - 1) < 1e-9
        && (surface.isBoundary()
            || surface.getParameterBox().dimensions() < domain.dimensions() - 1);
  }
}
