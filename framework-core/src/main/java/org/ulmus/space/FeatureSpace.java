package org.ulmus.space;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.ulmus.expr.Expr;
import org.ulmus.geometry.Box;
import org.ulmus.spi.Basis;

/**
 * A basis with an affine coordinate transform: its input along each axis is (x - center)·factor.
 *
 * @param basis the features
 * @param domain defines the coordinate names
 * @param centers the origin of the basis in the domain's coordinates
 * @param scaleFactors the scale factor of each axis
 */
public record FeatureSpace(
    Basis basis, Box domain, List<Double> centers, List<Double> scaleFactors) {
  /** Copies the lists, which have an entry for each coordinate. */
  public FeatureSpace {
    centers = List.copyOf(centers);
    scaleFactors = List.copyOf(scaleFactors);
    if (IntStream.of(domain.dimensions(), centers.size(), scaleFactors.size())
        .anyMatch(size -> size != basis.dimensions())) {
      throw new IllegalArgumentException(
          "Dimension mismatch: the basis has "
              + basis.dimensions()
              + " coordinates, but there are "
              + centers.size()
              + " centers and "
              + scaleFactors.size()
              + " scale factors for the domain "
              + domain);
    }
  }

  /**
   * Maps each axis of {@code domain} to [-r, r], where r is the value of {@code radius} for that
   * axis. A smaller r lowers the features' frequencies.
   */
  public static FeatureSpace of(Box domain, Basis basis, IntToDoubleFunction radius) {
    return new FeatureSpace(
        basis,
        domain,
        domain.axes().stream().map(axis -> axis.at(0.5)).toList(),
        IntStream.range(0, domain.dimensions())
            .mapToObj(i -> 2 * radius.applyAsDouble(i) / domain.axes().get(i).width())
            .toList());
  }

  /** Returns the number of features. */
  public int getFeatureCount() {
    return basis.width();
  }

  /** Returns the symbols of the centers, followed by those of the scale factors. */
  List<Expr> getTransformSymbols() {
    return IntStream.range(0, 2 * basis.dimensions())
        .mapToObj(i -> Expr.variable("$placement" + i))
        .toList();
  }

  /** Returns the value of one of the {@link #getTransformSymbols}. */
  double getTransformValue(int index) {
    return index < centers.size() ? centers.get(index) : scaleFactors.get(index - centers.size());
  }

  /** Returns the formula of a feature in the domain's coordinates. */
  Expr createFormula() {
    List<Expr> transform = getTransformSymbols();
    List<Expr> coordinates = domain.coordinates();
    Map<Expr, Expr> mapped = new HashMap<>();
    for (int i = 0; i < coordinates.size(); i++) {
      mapped.put(
          Basis.coordinate(i),
          coordinates.get(i).minus(transform.get(i)).times(transform.get(coordinates.size() + i)));
    }
    return basis.formula().substitute(mapped);
  }
}
