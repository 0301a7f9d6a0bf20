package org.ulmus.geometry.regions;

import java.util.List;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;

/** A point, curve, surface or solid, as a map from a box of parameters. */
interface Parametrization {
  /** Returns the ranges of the parameters. */
  Box getParameterBox();

  /** Returns whether the coordinate at index {@code axis} depends on {@code parameter}. */
  boolean affectsAxis(int parameter, int axis);

  /** Returns a point's coordinates followed by its unit normal, which is zero if undefined. */
  double[] evaluatePoint(double[] parameters);

  /**
   * Returns the entries of {@link #evaluatePoint} as formulas of {@code parameters}, for
   * enclosures.
   */
  Expr[] createPointFormulas(List<Expr> parameters);

  /** Returns the Jacobian: the length, area or volume per unit measure of the parameters. */
  double computeJacobian(double[] parameters);
}
