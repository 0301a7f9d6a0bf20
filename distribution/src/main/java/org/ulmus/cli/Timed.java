package org.ulmus.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * The result and run times of a repeated computation.
 *
 * @param result the result of the last run
 * @param runSeconds the duration of each run, in seconds
 */
record Timed<T>(T result, List<Double> runSeconds) {
  /** A computation, which may read files. */
  interface Computation<T> {
    T get() throws IOException;
  }

  static <T> Timed<T> repeat(int repeatCount, Computation<T> computation) throws IOException {
    List<Double> runs = new ArrayList<>();
    while (true) {
      long start = System.nanoTime();
      T result = computation.get();
      runs.add((System.nanoTime() - start) * 1e-9);
      if (runs.size() == repeatCount) {
        return new Timed<>(result, runs);
      }
    }
  }

  /** Formats the duration of each run. */
  String formatRunTimes() {
    return runSeconds.stream()
        .map(seconds -> String.format(Locale.ROOT, "%.3g", seconds))
        .collect(Collectors.joining(" ", "", " s"));
  }
}
