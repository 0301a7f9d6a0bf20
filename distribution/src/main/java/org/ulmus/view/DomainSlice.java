package org.ulmus.view;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.ulmus.expr.Parser;
import org.ulmus.expr.Scope;
import org.ulmus.geometry.Box;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;

/**
 * A domain with some of its coordinates held fixed.
 *
 * @param fixed the values of the fixed coordinates, by name
 */
public record DomainSlice(Box domain, Map<String, Double> fixed) {
  private static final int MAX_GRID_VALUES = 30_000_000;

  /** Copies the values. */
  public DomainSlice {
    fixed = Collections.unmodifiableMap(new LinkedHashMap<>(fixed));
  }

  /** Parses {@code settings} such as {@code t=0.5}. */
  public static DomainSlice of(Box domain, List<String> settings) {
    DomainSlice slice = new DomainSlice(domain, Map.of());
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      int axis = domain.names().indexOf(parts[0].strip());
      if (parts.length < 2 || axis < 0) {
        throw new InputException(
            "--slice "
                + setting
                + ": Expected COORDINATE=VALUE. "
                + NameSuggestions.suggest(parts[0].strip(), domain.names()));
      }
      double value =
          InputException.withSourceLocation(
              "--slice " + setting, () -> Parser.parseNumber(parts[1], Scope.EMPTY));
      if (!domain.axis(axis).contains(value)) {
        throw new InputException(
            "--slice "
                + setting
                + ": The value is outside the domain "
                + domain
                + ". Choose a value in it.");
      }
      slice = slice.with(parts[0].strip(), value);
    }
    return slice;
  }

  /** Returns a copy with the coordinate {@code name} fixed at {@code value}. */
  public DomainSlice with(String name, double value) {
    Map<String, Double> extended = new LinkedHashMap<>(fixed);
    extended.put(name, value);
    return new DomainSlice(domain, extended);
  }

  /** Returns the axes of the free coordinates. */
  public List<Box.Axis> getFreeAxes() {
    return domain.axes().stream().filter(axis -> !fixed.containsKey(axis.name())).toList();
  }

  /** Returns the domain point whose free coordinates are {@code values}. */
  public double[] createPoint(double... values) {
    double[] point = new double[domain.dimensions()];
    for (int axis = 0, freeIndex = 0; axis < point.length; axis++) {
      Double value = fixed.get(domain.names().get(axis));
      point[axis] = value == null ? values[freeIndex++] : value;
    }
    return point;
  }

  /** Returns evenly spaced points, ends included, with the first coordinate changing fastest. */
  public double[][] createGrid(int pointsPerAxis) {
    List<Box.Axis> free = getFreeAxes();
    double pointCount = Math.pow(pointsPerAxis, free.size());
    int maxPointCount = MAX_GRID_VALUES / (domain.dimensions() + 4);
    if (pointsPerAxis < 2 || pointCount > maxPointCount) {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "--grid %d: Expected at least 2 points per coordinate, and at most %,d in total."
                  + " Change --grid, or fix a coordinate with --slice.",
              pointsPerAxis,
              maxPointCount));
    }
    double[][] points = new double[(int) pointCount][];
    double[] values = new double[free.size()];
    for (int i = 0; i < points.length; i++) {
      for (int j = 0, quotient = i; j < values.length; j++, quotient /= pointsPerAxis) {
        values[j] =
            quotient % pointsPerAxis == pointsPerAxis - 1
                ? free.get(j).high()
                : free.get(j).low()
                    + free.get(j).width() * (quotient % pointsPerAxis) / (pointsPerAxis - 1);
      }
      points[i] = createPoint(values);
    }
    return points;
  }

  /** Returns whether this slice intersects {@code box}. */
  public boolean intersects(Box box) {
    return box.axes().stream()
        .allMatch(axis -> !fixed.containsKey(axis.name()) || axis.contains(fixed.get(axis.name())));
  }
}
