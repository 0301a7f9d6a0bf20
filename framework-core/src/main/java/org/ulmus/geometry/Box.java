package org.ulmus.geometry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ulmus.expr.Expr;
import org.ulmus.input.InputException;

/** Named coordinates and their ranges. The coordinate {@code t} is time; the others are space. */
public final class Box {
  /** The maximum number of coordinates. */
  public static final int MAX_DIMENSIONS = 100;

  /** The name of the time coordinate. */
  public static final String TIME = "t";

  /** The box with no coordinates, to which {@link #with} adds them. */
  public static final Box EMPTY = new Box(List.of());

  /** The tolerance of {@link #contains} for rounding errors, as a fraction of the axis width. */
  public static final double BOUNDARY_TOLERANCE = 1e-7;

  /** One coordinate and its range. */
  public record Axis(String name, double low, double high) {
    /** Returns the length of the range. */
    public double width() {
      return high - low;
    }

    /** Returns {@code low + fraction * width()}. */
    public double at(double fraction) {
      return low + fraction * width();
    }

    /** Returns whether the value is in the range, up to rounding. */
    public boolean contains(double value) {
      return value >= low - BOUNDARY_TOLERANCE * width()
          && value <= high + BOUNDARY_TOLERANCE * width();
    }
  }

  private final List<Axis> axes;

  private final List<String> names;
  private final List<Expr> coordinates;
  private final List<Expr> normal;

  private Box(List<Axis> axes) {
    this.axes = axes;
    names = axes.stream().map(Axis::name).toList();
    coordinates = names.stream().map(Expr::coordinate).toList();
    normal = names.stream().map(name -> Expr.variable("normal[" + name + "]")).toList();
  }

  private Box(List<Axis> axes, Box template) {
    this.axes = axes;
    names = template.names;
    coordinates = template.coordinates;
    normal = template.normal;
  }

  /** Returns this box with another range along one axis. */
  public Box withRange(int axis, double low, double high) {
    Axis[] newAxes = axes.toArray(new Axis[0]);
    newAxes[axis] = new Axis(names.get(axis), low, high);
    return new Box(List.of(newAxes), this);
  }

  /** Returns the coordinate at {@code index} and its range. */
  public Axis axis(int index) {
    return axes.get(index);
  }

  /** Returns the center point. */
  public double[] centre() {
    double[] center = new double[axes.size()];
    Arrays.setAll(center, i -> axes.get(i).at(0.5));
    return center;
  }

  /** Returns whether the coordinate at index {@code axis} is time. */
  public boolean isTime(int axis) {
    return names.get(axis).equals(TIME);
  }

  /** Returns the symbols of the coordinates, and then those of the normal. */
  public List<Expr> coordinatesAndNormal() {
    return Stream.concat(coordinates.stream(), normal.stream()).toList();
  }

  /** Returns this box with one more coordinate. */
  public Box with(String name, double low, double high) {
    if (names().contains(name)) {
      throw new InputException("The coordinate '" + name + "' is given twice. Remove one.");
    }
    if (!(low < high) || !Double.isFinite(high - low)) {
      throw new InputException(
          "The range of "
              + name
              + " is ["
              + low
              + ", "
              + high
              + "]. It must be finite, with low < high.");
    }
    if (axes.size() == MAX_DIMENSIONS) {
      throw new InputException(
          "Cannot add the coordinate '"
              + name
              + "': a domain can have at most "
              + MAX_DIMENSIONS
              + " coordinates.");
    }
    List<Axis> extendedAxes = new ArrayList<>(axes);
    extendedAxes.add(new Axis(name, low, high));
    return new Box(List.copyOf(extendedAxes));
  }

  /** Returns this box without time. */
  public Box space() {
    return select(IntStream.range(0, axes.size()).filter(axis -> !isTime(axis)).toArray());
  }

  /** Returns the spatial coordinates of {@code point}. */
  public double[] inSpace(double[] point) {
    int timeIndex = names.indexOf(TIME);
    double[] spatialPoint = new double[axes.size() - (timeIndex < 0 ? 0 : 1)];
    for (int axis = 0; axis < spatialPoint.length; axis++) {
      spatialPoint[axis] = point[timeIndex < 0 || axis < timeIndex ? axis : axis + 1];
    }
    return spatialPoint;
  }

  /** Returns the box of the coordinates at {@code indices}. */
  public Box select(int[] indices) {
    if (indices.length == axes.size()) {
      return this;
    }
    List<Axis> selectedAxes = new ArrayList<>();
    for (int index : indices) {
      selectedAxes.add(axes.get(index));
    }
    return new Box(List.copyOf(selectedAxes));
  }

  /** Returns the coordinates, in order. */
  public List<Axis> axes() {
    return axes;
  }

  /** Returns the number of coordinates. */
  public int dimensions() {
    return axes.size();
  }

  /** Returns the names of the coordinates, in order. */
  public List<String> names() {
    return names;
  }

  /** Returns the symbols of the coordinates, in order. */
  public List<Expr> coordinates() {
    return coordinates;
  }

  /** Returns the symbols of the outward normal's components, in order. */
  public List<Expr> normal() {
    return normal;
  }

  /** Returns whether the point is inside or, up to rounding, on the boundary. */
  public boolean contains(double[] point) {
    for (int i = 0; i < axes.size(); i++) {
      if (!axes.get(i).contains(point[i])) {
        return false;
      }
    }
    return true;
  }

  /** Returns a point as text, such as "x = 0.5, t = 1". */
  public String describe(double[] point) {
    return IntStream.range(0, axes.size())
        .mapToObj(i -> axes.get(i).name() + " = " + String.format(Locale.ROOT, "%.6g", point[i]))
        .collect(Collectors.joining(", "));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Box box && axes.equals(box.axes);
  }

  @Override
  public int hashCode() {
    return axes.hashCode();
  }

  @Override
  public String toString() {
    return axes.stream()
        .map(axis ->
            axis.name()
                + ": ["
                + Expr.constant(axis.low())
                + ", "
                + Expr.constant(axis.high())
                + "]")
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
