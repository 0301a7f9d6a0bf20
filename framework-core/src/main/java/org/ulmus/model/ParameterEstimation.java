package org.ulmus.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.ulmus.io.Json;

/**
 * The result of fitting measurements.
 *
 * @param parameters the estimated parameters, by name
 * @param misfits the RMS data misfit of each measured unknown, in its units
 */
public record ParameterEstimation(Map<String, Parameter> parameters, Map<String, Double> misfits) {
  /** The empty result, for a problem without measurements. */
  public static final ParameterEstimation NONE = new ParameterEstimation(Map.of(), Map.of());

  /**
   * An estimated parameter.
   *
   * @param standardError infinite if the parameter is not identifiable from the data
   */
  public record Parameter(double value, double standardError) {}

  /** Copies the maps. */
  public ParameterEstimation {
    parameters = Collections.unmodifiableMap(new LinkedHashMap<>(parameters));
    misfits = Collections.unmodifiableMap(new LinkedHashMap<>(misfits));
  }

  /** Returns the value of each parameter. */
  public Map<String, Double> values() {
    Map<String, Double> values = new LinkedHashMap<>();
    parameters.forEach((name, parameter) -> values.put(name, parameter.value));
    return values;
  }

  void addTo(Map<String, Object> report) {
    if (!parameters.isEmpty()) {
      Map<String, Object> estimates = new LinkedHashMap<>();
      parameters.forEach((name, parameter) ->
          estimates.put(
              name,
              new TreeMap<>(
                      Map.of("value", parameter.value, "standard_error", parameter.standardError))
                  .descendingMap()));
      report.put("parameters", estimates);
    }
    if (!misfits.isEmpty()) {
      report.put("data_misfit", misfits);
    }
  }

  static ParameterEstimation fromJson(Json report) {
    Map<String, Parameter> parameters = new LinkedHashMap<>();
    for (String name : report.get("parameters").getKeys()) {
      Json stored = report.get("parameters").get(name);
      parameters.put(
          name,
          new Parameter(
              stored.get("value").asOptionalDouble().orElse(Double.NaN),
              stored.get("standard_error").asOptionalDouble().orElse(Double.POSITIVE_INFINITY)));
    }
    Map<String, Double> misfits = new LinkedHashMap<>();
    report
        .get("data_misfit")
        .getKeys()
        .forEach(name ->
            misfits.put(
                name, report.get("data_misfit").get(name).asOptionalDouble().orElse(Double.NaN)));
    return new ParameterEstimation(parameters, misfits);
  }
}
