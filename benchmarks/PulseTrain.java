package benchmarks;

import static java.lang.Math.PI;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A function of period 1 with pulses of height 1 at {@code phase} + k, for k below {@code count}.
 * {@code width} is the half-width of a window, or the 1/e half-width of a Gaussian.
 */
record PulseTrain(Waveform waveform, int count, double phase, double width) {
  enum Waveform {
    GAUSSIAN,
    WINDOW,
    SQUARE_WAVE,
    RECTIFIED_SINE
  }

  /** Returns the formula in terms of the expression {@code argument}. */
  String formatExpression(String argument) {
    String angle = "pi*(" + argument + " - " + phase + ")";
    return switch (waveform) {
      case GAUSSIAN -> "exp(-(sin(%s)/(pi*%s))^2)".formatted(angle, width);
      case WINDOW -> "if(abs(sin(%s)) < sin(pi*%s), 1, 0)".formatted(angle, width);
      case SQUARE_WAVE -> "if(cos(2*%s) > 0, 1, -1)".formatted(angle);
      case RECTIFIED_SINE -> "max(cos(2*%s), 0)".formatted(angle);
    };
  }

  /** Returns the value at {@code argument}, on the branch that holds at {@code midpoint}. */
  double evaluate(double argument, double midpoint) {
    double distance = Math.IEEEremainder(argument - phase, 1);
    boolean isInside = Math.abs(Math.IEEEremainder(midpoint - phase, 1)) < width;
    return switch (waveform) {
      case GAUSSIAN -> Math.exp(-Math.pow(Math.sin(PI * distance) / (PI * width), 2));
      case WINDOW -> isInside ? 1 : 0;
      case SQUARE_WAVE -> isInside ? 1 : -1;
      case RECTIFIED_SINE -> isInside ? Math.cos(2 * PI * distance) : 0;
    };
  }

  /** Returns the switches, or points that subdivide each Gaussian as far as it exceeds 1e-27. */
  double[] getBreakpoints() {
    double[] multiples =
        waveform == Waveform.GAUSSIAN
            ? new double[] {-8, -4, -2, 0, 2, 4, 8}
            : new double[] {-1, 1};
    return IntStream.rangeClosed(-1, count)
        .boxed()
        .flatMapToDouble(
            k -> Arrays.stream(multiples).map(multiple -> k + phase + multiple * width))
        .toArray();
  }

  /** Returns a random argument in [0, count] within two widths of a pulse. */
  double sampleArgument(SplittableRandom random) {
    return (count + random.nextInt(count) + phase + width * random.nextDouble(-2, 2)) % count;
  }
}
