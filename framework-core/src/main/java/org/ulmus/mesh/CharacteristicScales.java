package org.ulmus.mesh;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.forms.FormSystem;
import org.ulmus.forms.LinearizedConstraint;
import org.ulmus.geometry.Box;
import org.ulmus.geometry.StandardSampler;
import org.ulmus.geometry.regions.Face;
import org.ulmus.geometry.regions.TrimmedSurface;

/**
 * Length and frequency scales that follow from the equations' coefficients, independently of
 * sources and conditions.
 */
public final class CharacteristicScales {
  /**
   * The initial mesh is graded toward a boundary layer thinner than this fraction of the domain
   * width.
   */
  private static final double MAX_LAYER_FRACTION = 1.0 / 100;

  /**
   * The width of the cell at the boundary, in layer thicknesses. Each further split is {@link
   * #GRADING_RATIO} times as far from the boundary.
   */
  private static final double FIRST_CELL_WIDTH = 12;

  private static final double GRADING_RATIO = 6;
  private static final int SAMPLE_COUNT = 16;

  private CharacteristicScales() {}

  /**
   * Returns the frequency along {@code axis}, mapped to [-1, 1], at which an equation's highest
   * derivative along it balances its undifferentiated terms. It bounds the frequencies of free
   * oscillations, and therefore of resonances.
   */
  public static double computeFrequency(FormSystem system, int axis, double[] scales) {
    double frequency = 0;
    for (LinearizedConstraint equation : system.equations) {
      // Term magnitudes by derivative order along this axis, for terms with no derivative along
      // other axes.
      TreeMap<Integer, Double> magnitudeByOrder = new TreeMap<>(Map.of(0, 0.0));
      equation.rmsCoefficients.forEach((field, magnitude) -> {
        if (magnitude > 0
            && field.derivativeAxes().stream().allMatch(system.domain.names().get(axis)::equals)) {
          magnitudeByOrder.merge(
              field.derivativeAxes().size(),
              magnitude * scales[system.unknowns.indexOf(field.name())],
              Double::sum);
        }
      });
      if (magnitudeByOrder.size() > 1) {
        frequency =
            Math.max(
                frequency,
                Math.pow(
                    magnitudeByOrder.firstEntry().getValue()
                        / magnitudeByOrder.lastEntry().getValue(),
                    1.0 / magnitudeByOrder.lastKey()));
      }
    }
    return frequency * system.domain.axis(axis).width() / 2;
  }

  /**
   * Returns the length scale of each axis for which the highest derivatives have equal
   * coefficients, or empty if their orders differ. A singularity is isotropic in these units.
   */
  public static Optional<double[]> computeLengthScales(FormSystem system) {
    double[] lengths = new double[system.domain.dimensions()];
    for (int axis = 0; axis < lengths.length; axis++) {
      List<String> highest =
          Collections.nCopies(system.getOrder(), system.domain.names().get(axis));
      double magnitude =
          system.equations.stream()
              .flatMap(equation -> equation.rmsCoefficients.entrySet().stream())
              .filter(term -> term.getKey().derivativeAxes().equals(highest))
              .mapToDouble(Map.Entry::getValue)
              .sum();
      lengths[axis] = Math.pow(magnitude, 1.0 / system.getOrder());
    }
    return Arrays.stream(lengths).allMatch(length -> length > 0)
        ? Optional.of(lengths)
        : Optional.empty();
  }

  /**
   * Splits {@code rootCell} with geometric grading toward each face that has a thin outflow
   * boundary layer. Least squares would distribute the residual of an unresolved layer uniformly,
   * so the error indicators would not locate it.
   */
  public static List<Cell> gradeBoundaryLayers(FormSystem system, Cell rootCell) {
    List<Cell> cells = new ArrayList<>(List.of(rootCell));
    for (int axis = 0; axis < rootCell.box.dimensions(); axis++) {
      Box.Axis range = rootCell.box.axis(axis);
      for (int normalSign = -1;
          normalSign <= 1
              && !system.problem.periodic().contains(range.name())
              && !rootCell.box.isTime(axis);
          normalSign += 2) {
        double facePosition = normalSign < 0 ? range.low() : range.high();
        double thickness =
            Math.max(
                1e-12 * range.width(),
                1 / computeMaxGrowthRate(system, rootCell, axis, normalSign));
        for (double depth = FIRST_CELL_WIDTH * thickness;
            thickness < MAX_LAYER_FRACTION * range.width() && depth < 0.4 * range.width();
            depth *= GRADING_RATIO) {
          List<Cell> refined = new ArrayList<>();
          double splitPosition = facePosition - normalSign * depth;
          for (Cell cell : cells) {
            refined.addAll(
                cell.box.axis(axis).low() < splitPosition
                        && splitPosition < cell.box.axis(axis).high()
                    ? cell.split(axis, splitPosition)
                    : List.of(cell));
          }
          cells = refined;
        }
      }
    }
    return cells;
  }

  /**
   * Returns the maximum exponential growth rate toward a face, from the ratio of the coefficients
   * of an equation's two highest derivatives.
   */
  private static double computeMaxGrowthRate(
      FormSystem system, Cell cell, int axis, int normalSign) {
    double maxRate = 0;
    Expr x = system.domain.coordinates().get(axis);
    for (LinearizedConstraint equation : system.equations) {
      for (String name : system.unknowns) {
        int order = system.interfaceConditions.getOrder(name, List.of(x.name()));
        Expr highest = equation.linearized.coefficients.get(Expr.unknown(name).diff(x, order));
        Expr next =
            order < 2
                ? null
                : equation.linearized.coefficients.get(Expr.unknown(name).diff(x, order - 1));
        if (highest != null && next != null) {
          Evaluator rate =
              equation.createEvaluator(
                  system.subdomains.restrictExpression(
                      cell.subdomainIndex, next.dividedBy(highest)));
          TrimmedSurface face =
              TrimmedSurface.of(
                  Face.ofInterior(cell.box)
                      .withFixedCoordinate(axis, cell.box.axis(axis).at(normalSign < 0 ? 0 : 1)));
          for (double[] point :
              face.samplePoints(StandardSampler.SOBOL, SAMPLE_COUNT, new SplittableRandom(0))) {
            double growth = -normalSign * rate.evaluate(point);
            maxRate = Double.isFinite(growth) ? Math.max(maxRate, growth) : maxRate;
          }
        }
      }
    }
    return maxRate;
  }
}
