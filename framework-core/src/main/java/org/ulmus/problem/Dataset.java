package org.ulmus.problem;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.ulmus.input.InputException;
import org.ulmus.numerics.Arrays2D;

/**
 * Measurements to fit. Only the training samples affect the fit; the other splits are scored.
 *
 * @param training the samples that are fitted
 * @param validation samples for choosing among settings
 * @param test samples for the final score
 * @param weight the precision 1/σ² of each training sample
 */
public record Dataset(
    Samples training, Optional<Samples> validation, Optional<Samples> test, double weight) {
  /** Checks that the splits have the same columns. */
  public Dataset {
    if (!(weight > 0) || Double.isInfinite(weight)) {
      throw new InputException(
          "The weight of a dataset is " + weight + ", but must be finite and greater than 0.");
    }
    for (Samples split : Stream.concat(validation.stream(), test.stream()).toList()) {
      if (split.input(0).length != training.input(0).length
          || split.output(0).length != training.output(0).length) {
        throw new InputException(
            "The validation and test samples must have as many inputs and outputs as the training"
                + " samples.");
      }
    }
  }

  /**
   * Returns a dataset with several outputs: {@code inputs} and {@code outputs} have one row per
   * sample.
   */
  public static Dataset of(double[][] inputs, double[][] outputs) {
    return new Dataset(new Samples(inputs, outputs), Optional.empty(), Optional.empty(), 1);
  }

  /** Returns a dataset with one output. */
  public static Dataset of(double[][] inputs, double[] output) {
    return of(inputs, Arrays2D.toColumn(output));
  }

  /** Returns this with a validation split. */
  public Dataset withValidation(Samples samples) {
    return new Dataset(training, Optional.of(samples), test, weight);
  }

  /** Returns this with a test split. */
  public Dataset withTest(Samples samples) {
    return new Dataset(training, validation, Optional.of(samples), weight);
  }

  /** Returns this with the precision 1/σ² of its training samples. */
  public Dataset withWeight(double precision) {
    return new Dataset(training, validation, test, precision);
  }

  /** Returns the splits that are present, by name. */
  public Map<String, Samples> splits() {
    Map<String, Samples> splits = new LinkedHashMap<>(Map.of("training", training));
    validation.ifPresent(samples -> splits.put("validation", samples));
    test.ifPresent(samples -> splits.put("test", samples));
    return splits;
  }
}
