package org.ulmus.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.ulmus.fit.Progress;
import org.ulmus.io.Json;
import org.ulmus.train.Loss;
import org.ulmus.train.TrainingStep;

/** Standard output, for results, and standard error, for progress and diagnostics. */
final class Console {
  private static final int BAR_WIDTH = 20;

  private final PrintWriter out;
  private final PrintWriter err;

  /**
   * Whether standard error is a terminal, so the progress bar can be redrawn. Set by the launcher.
   */
  private final boolean isTerminal = Boolean.getBoolean("ulmus.terminal");

  private long lastDrawNanos = System.nanoTime();
  private boolean isProgressLineOpen;

  Console(PrintWriter out, PrintWriter err) {
    this.out = out;
    this.err = err;
  }

  PrintWriter out() {
    return out;
  }

  PrintWriter err() {
    return err;
  }

  void printProgress(Progress progress) {
    err.printf(
        Locale.ROOT,
        "iteration %2d: %s%4d %s, %6d features, residual %.1e, estimated error %.1e%n",
        progress.round(),
        progress.steps() == 0 ? "" : String.format(Locale.ROOT, "%4d steps,", progress.steps()),
        progress.patches(),
        progress.patches() == 1 ? "patch  " : "patches",
        progress.features(),
        progress.residual(),
        progress.errorEstimate());
    err.flush();
  }

  void printProgress(TrainingStep step) {
    if (System.nanoTime() - lastDrawNanos < (isTerminal ? 100_000_000 : 1_000_000_000)) {
      return;
    }
    lastDrawNanos = System.nanoTime();
    int filledWidth = (int) ((long) BAR_WIDTH * step.step() / step.mostSteps());
    Loss loss = step.loss();
    err.printf(
        Locale.ROOT,
        "%s[%s%s] %d/%d loss %.1e (equations %.0e, initial %.0e, boundary %.0e)%s",
        isTerminal ? "\r" : "",
        "#".repeat(filledWidth),
        "-".repeat(BAR_WIDTH - filledWidth),
        step.step(),
        step.mostSteps(),
        loss.total(),
        loss.equations(),
        loss.initial(),
        loss.boundary(),
        isTerminal ? "" : "\n");
    err.flush();
    isProgressLineOpen = isTerminal;
  }

  void endProgress() {
    if (isProgressLineOpen) {
      err.println();
      err.flush();
      isProgressLineOpen = false;
    }
  }

  void printJson(Map<String, ?> report) {
    out.println(Json.write(report));
  }

  /** Prints the paths of the files that a command has written. */
  void printWrittenFiles(List<Path> files, boolean asJson) {
    if (asJson) {
      printJson(Map.of("files", files.stream().map(Path::toString).toList()));
    } else {
      out.println(
          "wrote "
              + files.get(0)
              + (files.size() > 1 ? " and " + (files.size() - 1) + " more" : ""));
    }
  }

  void printWarning(String message) {
    err.println("warning: " + message);
  }

  void printError(String message) {
    endProgress();
    err.println("error: " + message);
  }

  void flush() {
    out.flush();
    err.flush();
  }
}
