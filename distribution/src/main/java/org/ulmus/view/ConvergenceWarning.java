package org.ulmus.view;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.ulmus.model.Model;
import org.ulmus.model.Report;
import org.ulmus.model.Status;

/**
 * The warning that every plot and export of a model that did not converge carries.
 *
 * @param reason the code of the termination reason
 * @param message the cause and the suggested fix
 */
public record ConvergenceWarning(String reason, String message) {
  /** Returns the warning, or empty unless the model's status is {@code not_converged}. */
  public static Optional<ConvergenceWarning> of(Model model) {
    Report report = model.report();
    return report.status() == Status.NOT_CONVERGED
        ? Optional.of(new ConvergenceWarning(report.reason().code(), report.message()))
        : Optional.empty();
  }

  /** Returns a short label, such as {@code NOT CONVERGED: timeout}. */
  public String formatLabel() {
    return "NOT CONVERGED: " + reason;
  }

  /** Returns the warning under the keys of the JSON report. */
  public Map<String, String> toMetadata() {
    Map<String, String> metadata = new LinkedHashMap<>();
    metadata.put("status", Status.NOT_CONVERGED.key());
    metadata.put("reason", reason);
    metadata.put("message", message);
    return metadata;
  }
}
