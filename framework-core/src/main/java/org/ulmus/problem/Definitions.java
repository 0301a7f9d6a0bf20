package org.ulmus.problem;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Parser;
import org.ulmus.expr.Scope;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.Shape;
import org.ulmus.geometry.regions.Region;
import org.ulmus.geometry.regions.TrimmedSurface;

/**
 * The symbol table of a solved problem, for parsing expressions after the solve. Parameters are
 * bound to their estimated values.
 *
 * @param periodic the periodic coordinates
 * @param region the predicate that is true inside the region
 * @param shapes the predicate that is true inside each shape
 * @param formulas the definitions and the parameters
 * @param equations the residual of each equation, keyed by its source text
 * @param exact the exact solutions, keyed by unknown
 */
public record Definitions(
    List<String> periodic,
    Expr region,
    Map<String, Expr> shapes,
    Map<String, Expr> formulas,
    Map<String, Expr> equations,
    Map<String, Expr> exact) {
  /** The empty definitions of a regression. */
  public static final Definitions NONE =
      new Definitions(List.of(), Expr.ONE, Map.of(), Map.of(), Map.of(), Map.of());

  /** Copies the collections. */
  public Definitions {
    periodic = List.copyOf(periodic);
    shapes = copyPreservingOrder(shapes);
    formulas = copyPreservingOrder(formulas);
    equations = copyPreservingOrder(equations);
    exact = copyPreservingOrder(exact);
  }

  private static Map<String, Expr> copyPreservingOrder(Map<String, Expr> map) {
    return Collections.unmodifiableMap(new LinkedHashMap<>(map));
  }

  /** Parses an expression of these coordinates and unknowns. */
  public Expr expression(String text, Box domain, List<String> unknowns) {
    return Parser.parse(text, createScope(domain, unknowns));
  }

  /**
   * Parses {@code EXPRESSION} or {@code EXPRESSION on LOCATION}. The default location is the whole
   * region.
   *
   * @hidden
   */
  public Constraint parseIntegrand(String text, Box domain, List<String> unknowns) {
    ParsedEquation statement =
        ParsedEquation.parseQuantity(text, createScope(domain, unknowns), createNamedShapes());
    Region fullRegion = new Region(domain, region);
    Optional<Location> location = Optional.ofNullable(statement.parseLocation());
    List<TrimmedSurface> surfaces =
        location
            .map(specified ->
                specified.findSurfaces(fullRegion, () -> fullRegion.findBoundary(periodic)))
            .orElseGet(() -> fullRegion.findInterior(domain).stream().toList());
    DifferentialOperators.requireNormal(text, statement.left(), surfaces, domain);
    return new Constraint(text, statement.left(), surfaces, location);
  }

  private Map<String, Shape> createNamedShapes() {
    Map<String, Shape> named = new LinkedHashMap<>();
    shapes.forEach((name, condition) -> named.put(name, Shape.ofCondition(name, condition)));
    return named;
  }

  private Scope createScope(Box domain, List<String> unknowns) {
    Map<String, Expr> names = new LinkedHashMap<>();
    // In an expression, underscores replace the spaces and punctuation of a column name.
    UnaryOperator<String> toIdentifier = name -> name.replaceAll("[^\\p{L}\\p{N}_]+", "_");
    domain.names().forEach(name -> names.put(toIdentifier.apply(name), Expr.coordinate(name)));
    unknowns.forEach(name -> names.put(toIdentifier.apply(name), Expr.unknown(name)));
    names.putAll(formulas);
    return DifferentialOperators.createScope(domain, names, createNamedShapes());
  }
}
