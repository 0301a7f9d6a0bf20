package org.ulmus.adaptivity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ulmus.assembly.ResidualEvaluation;
import org.ulmus.model.ParameterEstimation;
import org.ulmus.numerics.Vectors;

/** The parameter values, standard errors and identifiability after one iteration. */
final class ParameterEstimates {
  /**
   * A data misfit is acceptable within this multiple of the noise, or within {@link
   * #MISFIT_FRACTION} of the data's standard deviation.
   */
  private static final double NOISE_MARGIN = 1.5;

  private static final double MISFIT_FRACTION = 0.03;

  /**
   * The acceptable misfit fraction if the data determine functions, where a closer fit may overfit.
   */
  private static final double FUNCTION_MISFIT_FRACTION = 0.3;

  /** A data misfit above this multiple of the noise is statistically significant. */
  private static final double SIGNIFICANT_MISFIT_RATIO = 3;

  final InverseState inverseState;
  final Observations data;

  /** The parameters that the data do not identify. */
  final List<String> unidentifiable;

  /** Whether the parameters have converged, relative to their standard errors. */
  final boolean converged;

  private final List<String> names;
  private final double[] standardErrors;

  /** Each error includes the change from {@code previous}, which dominates for noise-free data. */
  ParameterEstimates(
      InverseProblemSolver inverseSolver,
      Observations data,
      @Nullable ParameterEstimates previous) {
    this.data = data;
    inverseState = inverseSolver.inverseState;
    names = List.copyOf(inverseSolver.solver.space.system.problem.parameters().keySet());
    unidentifiable =
        IntStream.range(0, names.size())
            .filter(j -> Double.isInfinite(inverseSolver.solver.unitStandardErrors[j]))
            .mapToObj(names::get)
            .toList();
    standardErrors = inverseSolver.computeStandardErrors();
    converged =
        !inverseSolver.weights.isNoiseDominated(inverseState)
            || data.determinesFunctions
            || (previous != null
                && IntStream.range(0, standardErrors.length)
                    .allMatch(j ->
                        Math.abs(inverseState.parameters[j] - previous.inverseState.parameters[j])
                            < standardErrors[j] / 4));
    for (int j = 0; previous != null && j < standardErrors.length; j++) {
      standardErrors[j] =
          Math.hypot(
              standardErrors[j], inverseState.parameters[j] - previous.inverseState.parameters[j]);
    }
  }

  /** Returns the largest ratio of a set's data misfit to its acceptable misfit. */
  double computeMisfitRatio() {
    double maxRatio = 0;
    for (int set = 0; set < data.sets.size(); set++) {
      double[] values = data.getValues(set);
      double mean = Arrays.stream(values).average().orElseThrow();
      double deviation =
          Math.max(
              ResidualEvaluation.MIN_RELATIVE_DEVIATION * Math.abs(mean),
              Vectors.computeRms(Arrays.stream(values).map(value -> value - mean).toArray()));
      maxRatio =
          Math.max(
              maxRatio,
              Vectors.computeRelativeError(
                  inverseState.dataMisfits[set],
                  Math.max(
                      (data.determinesFunctions ? FUNCTION_MISFIT_FRACTION : MISFIT_FRACTION)
                          * deviation,
                      NOISE_MARGIN * data.sets.get(set).noise().orElse(0))));
    }
    return maxRatio;
  }

  /** Reports infinite standard errors unless the solution is {@code resolved}. */
  ParameterEstimation toEstimation(boolean resolved) {
    Map<String, ParameterEstimation.Parameter> parameters = new LinkedHashMap<>();
    for (int j = 0; j < standardErrors.length; j++) {
      parameters.put(
          names.get(j),
          new ParameterEstimation.Parameter(
              inverseState.parameters[j], resolved ? standardErrors[j] : Double.POSITIVE_INFINITY));
    }
    Map<String, Double> dataMisfits = new LinkedHashMap<>();
    for (int set = 0; set < data.sets.size(); set++) {
      String unknown = data.sets.get(set).unknown();
      int totalCount =
          data.sets.stream()
              .filter(other -> other.unknown().equals(unknown))
              .mapToInt(other -> other.samples().count())
              .sum();
      dataMisfits.merge(
          unknown,
          inverseState.dataMisfits[set]
              * Math.sqrt((double) data.sets.get(set).samples().count() / totalCount),
          Math::hypot);
    }
    return new ParameterEstimation(parameters, dataMisfits);
  }

  List<String> createWarnings() {
    List<String> warnings = new ArrayList<>();
    for (int set = 0; set < data.sets.size(); set++) {
      double ratio = inverseState.dataMisfits[set] / data.sets.get(set).noise().orElse(Double.NaN);
      if (ratio > SIGNIFICANT_MISFIT_RATIO) {
        warnings.add(
            String.format(
                Locale.ROOT,
                "The data misfit of %s is %.3g times the noise, so the standard errors are too"
                    + " small. Check that the equations describe the data, or try other starting"
                    + " values.",
                data.sets.get(set).unknown(),
                ratio));
      }
    }
    if (unidentifiable.isEmpty() && Arrays.stream(standardErrors).anyMatch(Double::isInfinite)) {
      warnings.add(
          "There are too few measurements ("
              + data.countMeasurements()
              + ") to estimate the noise and the standard errors. Give the noise.");
    }
    return warnings;
  }
}
