package org.ulmus.geometry.regions;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;

/**
 * An ellipse or ellipsoid in two or three axes, extruded along any others. Its parameters are the
 * longitude, the sine of the latitude (for three axes), and then the extruded coordinates.
 */
final class Ellipsoid implements Parametrization {
  private final Box domain;
  private final double[] center;
  private final double[] radii;
  private final int[] curvedAxes;
  private final int[] extrudedAxes;

  /** {@code radii} is 0 for each extruded axis. */
  Ellipsoid(Box domain, double[] center, double[] radii) {
    this.domain = domain;
    this.center = center;
    this.radii = radii;
    curvedAxes = IntStream.range(0, radii.length).filter(i -> radii[i] > 0).toArray();
    extrudedAxes = IntStream.range(0, radii.length).filter(i -> radii[i] == 0).toArray();
  }

  @Override
  public Box getParameterBox() {
    Box box = Box.EMPTY.with("$longitude", 0, 2 * Math.PI);
    box = curvedAxes.length == 3 ? box.with("$latitude", -1, 1) : box;
    for (int axis : extrudedAxes) {
      box = box.with(domain.axis(axis).name(), domain.axis(axis).low(), domain.axis(axis).high());
    }
    return box;
  }

  @Override
  public boolean affectsAxis(int parameter, int axis) {
    if (parameter >= curvedAxes.length - 1) {
      return axis == extrudedAxes[parameter - curvedAxes.length + 1];
    }
    return parameter == 0 ? axis == curvedAxes[0] || axis == curvedAxes[1] : radii[axis] > 0;
  }

  @Override
  public double[] evaluatePoint(double[] parameters) {
    double[] direction = computeDirection(parameters);
    double[] point = new double[2 * radii.length];
    double normalLength = computeNormalLength(direction);
    for (int i = 0; i < curvedAxes.length; i++) {
      point[curvedAxes[i]] = center[curvedAxes[i]] + radii[curvedAxes[i]] * direction[i];
      point[radii.length + curvedAxes[i]] = direction[i] / radii[curvedAxes[i]] / normalLength;
    }
    for (int i = 0; i < extrudedAxes.length; i++) {
      point[extrudedAxes[i]] = parameters[curvedAxes.length - 1 + i];
    }
    return point;
  }

  /** The parametrization of the unit circle or sphere preserves length or area. */
  @Override
  public double computeJacobian(double[] parameters) {
    double jacobian = computeNormalLength(computeDirection(parameters));
    for (int axis : curvedAxes) {
      jacobian *= radii[axis];
    }
    return jacobian;
  }

  /** Returns the point of the unit circle or sphere. */
  private double[] computeDirection(double[] parameters) {
    double height = curvedAxes.length == 3 ? parameters[1] : 0;
    double ringRadius = Math.sqrt(Math.max(0, 1 - height * height));
    return new double[] {
      ringRadius * Math.cos(parameters[0]), ringRadius * Math.sin(parameters[0]), height
    };
  }

  /** Returns the norm of the unnormalized normal, {@code direction[i] / radius[i]}. */
  private double computeNormalLength(double[] direction) {
    double sumOfSquares = 0;
    for (int i = 0; i < curvedAxes.length; i++) {
      sumOfSquares += direction[i] * direction[i] / (radii[curvedAxes[i]] * radii[curvedAxes[i]]);
    }
    return Math.sqrt(sumOfSquares);
  }

  @Override
  public Expr[] createPointFormulas(List<Expr> parameters) {
    Expr height = curvedAxes.length == 3 ? parameters.get(1) : Expr.ZERO;
    Expr ringRadius = Expr.ONE.minus(height.times(height)).max(Expr.ZERO).sqrt();
    Expr[] direction = {
      ringRadius.times(parameters.getFirst().cos()),
      ringRadius.times(parameters.getFirst().sin()),
      height
    };
    Expr sumOfSquares = Expr.ZERO;
    boolean isSphere = true;
    for (int i = 0; i < curvedAxes.length; i++) {
      sumOfSquares = sumOfSquares.plus(direction[i].dividedBy(radii[curvedAxes[i]]).pow(2));
      isSphere &= radii[curvedAxes[i]] == radii[curvedAxes[0]];
    }
    Expr[] point = new Expr[2 * radii.length];
    Arrays.fill(point, Expr.ZERO);
    for (int i = 0; i < curvedAxes.length; i++) {
      int axis = curvedAxes[i];
      point[axis] = direction[i].times(radii[axis]).plus(center[axis]);
      point[radii.length + axis] =
          isSphere
              ? direction[i]
              : direction[i].dividedBy(radii[axis]).dividedBy(sumOfSquares.sqrt());
    }
    for (int i = 0; i < extrudedAxes.length; i++) {
      point[extrudedAxes[i]] = parameters.get(curvedAxes.length - 1 + i);
    }
    return point;
  }
}
