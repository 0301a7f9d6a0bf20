package org.ulmus.geometry.regions;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.numerics.Vectors;

/**
 * A plane that is oblique to the axes. Its parameters are all coordinates except the one with the
 * largest normal component, scaled by the axis width.
 */
final class Plane implements Parametrization {
  private final Box domain;
  private final double[] anchor;
  private final double[] normal;
  private final int dependentAxis;

  Plane(Box domain, double[] anchor, double[] gradient) {
    this.domain = domain;
    this.anchor = anchor;
    double length = Math.sqrt(Vectors.dot(gradient, gradient));
    normal = Arrays.stream(gradient).map(component -> component / length).toArray();
    dependentAxis =
        Vectors.findMaxIndex(
            IntStream.range(0, normal.length)
                .mapToDouble(i -> Math.abs(normal[i]) * domain.axis(i).width())
                .toArray());
  }

  private int getAxisIndex(int parameter) {
    return parameter < dependentAxis ? parameter : parameter + 1;
  }

  @Override
  public Box getParameterBox() {
    return domain.select(IntStream.range(0, normal.length - 1).map(this::getAxisIndex).toArray());
  }

  @Override
  public boolean affectsAxis(int parameter, int axis) {
    return axis == getAxisIndex(parameter)
        || (axis == dependentAxis && normal[getAxisIndex(parameter)] != 0);
  }

  @Override
  public double[] evaluatePoint(double[] parameters) {
    double[] point = new double[2 * normal.length];
    double normalOffset = 0;
    for (int j = 0; j < parameters.length; j++) {
      int axis = getAxisIndex(j);
      point[axis] = parameters[j];
      normalOffset += normal[axis] * (parameters[j] - anchor[axis]);
    }
    point[dependentAxis] = anchor[dependentAxis] - normalOffset / normal[dependentAxis];
    System.arraycopy(normal, 0, point, normal.length, normal.length);
    return point;
  }

  @Override
  public double computeJacobian(double[] parameters) {
    return 1 / Math.abs(normal[dependentAxis]);
  }

  @Override
  public Expr[] createPointFormulas(List<Expr> parameters) {
    Expr[] point = new Expr[2 * normal.length];
    Expr normalOffset = Expr.ZERO;
    for (int j = 0; j < parameters.size(); j++) {
      int axis = getAxisIndex(j);
      point[axis] = parameters.get(j);
      normalOffset = normalOffset.plus(parameters.get(j).minus(anchor[axis]).times(normal[axis]));
    }
    point[dependentAxis] =
        Expr.constant(anchor[dependentAxis]).minus(normalOffset.dividedBy(normal[dependentAxis]));
    for (int axis = 0; axis < normal.length; axis++) {
      point[normal.length + axis] = Expr.constant(normal[axis]);
    }
    return point;
  }
}
