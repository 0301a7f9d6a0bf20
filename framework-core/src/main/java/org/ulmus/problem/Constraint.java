package org.ulmus.problem;

import java.util.List;
import java.util.Optional;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.regions.TrimmedSurface;

/**
 * An equation or a condition: a residual that must be zero on a subset of the region.
 *
 * @param text the source text
 * @param residual the left-hand side minus the right-hand side
 * @param surfaces the subset on which it applies; for an equation, the interior
 * @param location the specification of that subset; empty for an equation
 */
public record Constraint(
    String text, Expr residual, List<TrimmedSurface> surfaces, Optional<Location> location) {
  /** Copies the list. */
  public Constraint {
    surfaces = List.copyOf(surfaces);
  }

  /**
   * Returns the subset of the region on which the constraint applies.
   *
   * @hidden
   */
  @Override
  public List<TrimmedSurface> surfaces() {
    return surfaces;
  }

  /**
   * Returns the user-declared parameters in {@code expr}, excluding internal variables.
   *
   * @hidden
   */
  public static List<Expr> findParameters(Expr expr) {
    return expr.find(Op.VARIABLE).stream()
        .filter(variable -> variable.name().indexOf('$') < 0 && variable.name().indexOf('[') < 0)
        .toList();
  }
}
