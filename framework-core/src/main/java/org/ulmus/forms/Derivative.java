package org.ulmus.forms;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;

/**
 * One of several functions, or a partial derivative of it.
 *
 * @param functionIndex the index of the function
 * @param axes the differentiation coordinates, one entry per order
 */
public record Derivative(int functionIndex, List<String> axes) {
  /** Returns the zeroth derivatives of the first {@code functionCount} functions. */
  public static List<Derivative> createZerothDerivatives(int functionCount) {
    List<Derivative> values = new ArrayList<>();
    for (int k = 0; k < functionCount; k++) {
      values.add(new Derivative(k, List.of()));
    }
    return values;
  }

  /** Converts {@code fields}, each of which is one of {@code unknowns} or a derivative of one. */
  public static List<Derivative> of(List<Expr> fields, List<String> unknowns) {
    List<Derivative> derivatives = new ArrayList<>();
    for (Expr field : fields) {
      derivatives.add(new Derivative(unknowns.indexOf(field.name()), field.derivativeAxes()));
    }
    return derivatives;
  }

  /** Returns the order of differentiation in time. */
  public int getTimeOrder() {
    return Collections.frequency(axes, Box.TIME);
  }

  /** Returns the differentiation coordinates other than time. */
  public List<String> getSpatialAxes() {
    return axes.stream().filter(axis -> !axis.equals(Box.TIME)).toList();
  }
}
