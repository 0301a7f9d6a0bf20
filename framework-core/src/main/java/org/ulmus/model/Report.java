package org.ulmus.model;

import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.ulmus.io.Json;

/**
 * The accuracy and the cost of a fit.
 *
 * @param reason the termination reason
 * @param message the reason as text, with the cause and a suggested fix if the fit did not converge
 * @param accuracy the errors and the residual
 * @param sizes the size of the returned fit
 * @param effort the method, backend, iteration count and timings
 * @param inference the estimated parameters and the data misfits
 * @param scores for each split of a dataset, every metric
 * @param lossHistory for a trained network, the loss at the start and after each step
 * @param notes warnings about settings that the user may want to change
 */
public record Report(
    TerminationReason reason,
    String message,
    Accuracy accuracy,
    Sizes sizes,
    Statistics effort,
    ParameterEstimation inference,
    Map<String, Map<Metric, Double>> scores,
    List<Double> lossHistory,
    List<String> notes) {
  /** Copies the collections. */
  public Report {
    Map<String, Map<Metric, Double>> copy = new LinkedHashMap<>();
    scores.forEach(
        (split, metrics) -> copy.put(split, Collections.unmodifiableMap(new EnumMap<>(metrics))));
    scores = Collections.unmodifiableMap(copy);
    lossHistory = List.copyOf(lossHistory);
    notes = List.copyOf(notes);
  }

  /**
   * Relative error measures, each the maximum over the unknowns or constraints.
   *
   * @param errorEstimate absent if the user fixed the size
   * @param residual the residual of the equations and conditions at validation points; absent if
   *     there are none
   * @param error the L2 error against the exact solution, if the problem gives one
   */
  public record Accuracy(
      OptionalDouble errorEstimate, OptionalDouble residual, OptionalDouble error) {}

  /**
   * The size of a fit.
   *
   * @param patches the patch count; 1 for a global fit
   * @param features the feature count per unknown, summed over all patches; or a network's width
   * @param points the number of interior points
   * @param boundaryPoints the number of points of all conditions
   * @param rank the numerical rank, if the solver computed it
   */
  public record Sizes(
      int patches, int features, int points, int boundaryPoints, OptionalInt rank) {}

  /**
   * The work done.
   *
   * @param backend the backend's name
   * @param hardware the device's description at the end
   * @param rounds the number of refinement iterations, integration runs or training steps
   * @param operationCount the floating-point operations of all least-squares factorizations; 0 for
   *     training
   * @param timings wall-clock seconds by phase: {@code setup}, {@code assembly}, {@code
   *     factorization}, {@code estimation} and {@code refinement}; only {@code total} for a model
   *     that was saved without them
   */
  public record Statistics(
      Method method,
      String backend,
      String hardware,
      int rounds,
      Optional<Marching> marching,
      double operationCount,
      Map<String, Double> timings) {
    /** Copies the timings. */
    public Statistics {
      timings = Collections.unmodifiableMap(new LinkedHashMap<>(timings));
    }

    /** Returns the wall-clock seconds of all phases together. */
    public double seconds() {
      return timings.values().stream().mapToDouble(seconds -> seconds).sum();
    }
  }

  /** The solution method. */
  public enum Method {
    /** Adaptive patches, for a problem without time. */
    PATCHES,
    /** Adaptive patches with time as one more coordinate. */
    SPACE_TIME,
    /** Runge-Kutta steps in time, on adaptive patches in space. */
    MARCHING,
    /** One global fit of the size that the user chose. */
    FIXED_SIZE,
    /** A trained network. */
    TRAINING;

    /** Returns the name in reports, such as {@code space_time}. */
    public String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * The integration run that produced the result.
   *
   * @param steps the number of accepted steps
   * @param factorisations the number of QR factorizations
   * @param endTime the time at which it stopped, if that is before the end of the span
   */
  public record Marching(int steps, int factorisations, OptionalDouble endTime) {}

  /** Returns the status that {@code reason} implies. */
  public Status status() {
    return reason.status();
  }

  /** Returns the report under the keys of {@code ulmus solve --json}, with NaN for null. */
  public Map<String, Object> toMap() {
    Map<String, Object> map = new LinkedHashMap<>();
    map.put("status", status().key());
    map.put("reason", reason.code());
    map.put("reason_details", StoredReason.write(reason));
    map.put("message", message);
    map.put("error_estimate", accuracy.errorEstimate().orElse(Double.NaN));
    map.put("residual", accuracy.residual().orElse(Double.NaN));
    accuracy.error().ifPresent(error -> map.put("error", error));
    inference.addTo(map);
    map.put("method", effort.method().key());
    effort
        .marching()
        .ifPresent(marching -> {
          map.put("steps", marching.steps());
          map.put("factorisations", marching.factorisations());
          marching.endTime().ifPresent(time -> map.put("end_time", time));
        });
    map.put("patches", sizes.patches());
    map.put("hidden_dim", sizes.features());
    map.put("points", sizes.points());
    map.put("boundary_points", sizes.boundaryPoints());
    sizes.rank().ifPresent(rank -> map.put("rank", rank));
    map.put("rounds", effort.rounds());
    map.put("backend", effort.backend());
    map.put("hardware", effort.hardware());
    map.put("operations", effort.operationCount());
    map.put("seconds", effort.seconds());
    map.put("timings", effort.timings());
    if (!scores.isEmpty()) {
      Map<String, Map<String, Double>> splits = new LinkedHashMap<>();
      scores.forEach((split, metrics) ->
          metrics.forEach((metric, score) ->
              splits.computeIfAbsent(split, _ -> new LinkedHashMap<>()).put(metric.key(), score)));
      map.put("scores", splits);
    }
    if (!lossHistory.isEmpty()) {
      map.put("loss_history", lossHistory);
    }
    map.put("notes", notes);
    return map;
  }

  static Report fromJson(Json json) {
    Map<String, Map<Metric, Double>> scores = new LinkedHashMap<>();
    for (String split : json.get("scores").getKeys()) {
      Map<Metric, Double> metrics = new EnumMap<>(Metric.class);
      for (Metric metric : Metric.values()) {
        metrics.put(
            metric,
            json.get("scores").get(split).get(metric.key()).asOptionalDouble().orElse(Double.NaN));
      }
      scores.put(split, metrics);
    }
    Map<String, Double> timings = new LinkedHashMap<>();
    json.get("timings")
        .getKeys()
        .forEach(phase -> timings.put(phase, json.get("timings").get(phase).asDouble()));
    if (timings.isEmpty()) {
      // Timings are optional in format 1.
      timings.put("total", json.get("seconds").asDouble());
    }
    OptionalInt rank =
        json.get("rank").asOptionalDouble().stream().mapToInt(value -> (int) value).findAny();
    return new Report(
        StoredReason.read(
            json.get("reason_details"),
            Status.valueOf(json.get("status").asString().toUpperCase(Locale.ROOT))),
        json.get("message").asString(),
        new Accuracy(
            json.get("error_estimate").asOptionalDouble(),
            json.get("residual").asOptionalDouble(),
            json.get("error").asOptionalDouble()),
        new Sizes(
            json.get("patches").asInt(),
            json.get("hidden_dim").asInt(),
            json.get("points").asInt(),
            json.get("boundary_points").asInt(),
            rank),
        new Statistics(
            Method.valueOf(json.get("method").asString().toUpperCase(Locale.ROOT)),
            json.get("backend").asString(),
            json.get("hardware").asString(),
            json.get("rounds").asInt(),
            json.getKeys().contains("steps")
                ? Optional.of(
                    new Marching(
                        json.get("steps").asInt(),
                        json.get("factorisations").asInt(),
                        json.get("end_time").asOptionalDouble()))
                : Optional.empty(),
            json.get("operations").asOptionalDouble().orElse(0),
            timings),
        ParameterEstimation.fromJson(json),
        scores,
        json.getKeys().contains("loss_history")
            ? json.get("loss_history").asList(Json::asDouble)
            : List.of(),
        json.get("notes").asList(Json::asString));
  }
}
