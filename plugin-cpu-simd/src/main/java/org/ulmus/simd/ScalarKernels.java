package org.ulmus.simd;

import static java.lang.Math.fma;
import static org.ulmus.simd.ApproximationConstants.EXPONENT_SHIFT;
import static org.ulmus.simd.ApproximationConstants.EXP_LIMIT;
import static org.ulmus.simd.ApproximationConstants.LN2_HIGH;
import static org.ulmus.simd.ApproximationConstants.LN2_LOW;
import static org.ulmus.simd.ApproximationConstants.LOG2_E;
import static org.ulmus.simd.ApproximationConstants.P1;
import static org.ulmus.simd.ApproximationConstants.P2;
import static org.ulmus.simd.ApproximationConstants.P3;
import static org.ulmus.simd.ApproximationConstants.PI_LOW;
import static org.ulmus.simd.ApproximationConstants.Q1;
import static org.ulmus.simd.ApproximationConstants.Q2;
import static org.ulmus.simd.ApproximationConstants.ROUNDING_SHIFT;
import static org.ulmus.simd.ApproximationConstants.S1;
import static org.ulmus.simd.ApproximationConstants.S10;
import static org.ulmus.simd.ApproximationConstants.S2;
import static org.ulmus.simd.ApproximationConstants.S3;
import static org.ulmus.simd.ApproximationConstants.S4;
import static org.ulmus.simd.ApproximationConstants.S5;
import static org.ulmus.simd.ApproximationConstants.S6;
import static org.ulmus.simd.ApproximationConstants.S7;
import static org.ulmus.simd.ApproximationConstants.S8;
import static org.ulmus.simd.ApproximationConstants.S9;
import static org.ulmus.simd.ApproximationConstants.SIN_LIMIT;
import static org.ulmus.simd.ApproximationConstants.TANH_LIMIT;

import org.jspecify.annotations.Nullable;
import org.ulmus.compute.HostMatrix;

/** The kernels in scalar Java, which the JIT compiles within milliseconds of JVM startup. */
final class ScalarKernels implements Kernels {
  @Override
  public String describe() {
    return "plain Java";
  }

  @Override
  public void multiplyTiles(
      double alpha, HostMatrix a, Operand b, boolean accumulate, HostMatrix c) {
    if (!accumulate) {
      c.fill(0);
    }
    for (int j = 0; j < c.columns(); j += 2) {
      for (int i = 0; i < c.rows(); i += 4) {
        multiplyFourByTwo(alpha, a.data(), a.index(i % TILE_ROWS, i / TILE_ROWS), b, j, c, i);
      }
    }
  }

  /** Eight accumulators saturate two FMA pipelines of latency four, and fit in 16 registers. */
  private static void multiplyFourByTwo(
      double alpha, double[] a, int aOffset, Operand right, int column, HostMatrix c, int row) {
    double[] b = right.stored().data();
    int depth = right.rows(), rowStride = right.rowStride(), columnStride = right.columnStride();
    int bOffset = right.index(0, column);
    double c00 = 0, c10 = 0, c20 = 0, c30 = 0, c01 = 0, c11 = 0, c21 = 0, c31 = 0;
    for (int k = 0; k < depth; k++) {
      int offset = aOffset + k * TILE_ROWS;
      double a0 = a[offset], a1 = a[offset + 1], a2 = a[offset + 2], a3 = a[offset + 3];
      double b0 = b[bOffset + k * rowStride], b1 = b[bOffset + k * rowStride + columnStride];
      c00 = fma(a0, b0, c00);
      c10 = fma(a1, b0, c10);
      c20 = fma(a2, b0, c20);
      c30 = fma(a3, b0, c30);
      c01 = fma(a0, b1, c01);
      c11 = fma(a1, b1, c11);
      c21 = fma(a2, b1, c21);
      c31 = fma(a3, b1, c31);
    }
    accumulateFour(alpha, c00, c10, c20, c30, c.data(), c.index(row, column));
    accumulateFour(alpha, c01, c11, c21, c31, c.data(), c.index(row, column + 1));
  }

  private static void accumulateFour(
      double alpha, double s0, double s1, double s2, double s3, double[] c, int offset) {
    c[offset] = fma(s0, alpha, c[offset]);
    c[offset + 1] = fma(s1, alpha, c[offset + 1]);
    c[offset + 2] = fma(s2, alpha, c[offset + 2]);
    c[offset + 3] = fma(s3, alpha, c[offset + 3]);
  }

  @Override
  public double dot(int n, Strip a, Strip b) {
    double s0 = 0, s1 = 0, s2 = 0, s3 = 0;
    int i = 0;
    for (; i < n - 3; i += 4) {
      s0 = fma(a.data[a.offset + i], b.data[b.offset + i], s0);
      s1 = fma(a.data[a.offset + i + 1], b.data[b.offset + i + 1], s1);
      s2 = fma(a.data[a.offset + i + 2], b.data[b.offset + i + 2], s2);
      s3 = fma(a.data[a.offset + i + 3], b.data[b.offset + i + 3], s3);
    }
    for (; i < n; i++) {
      s0 = fma(a.data[a.offset + i], b.data[b.offset + i], s0);
    }
    return (s0 + s1) + (s2 + s3);
  }

  @Override
  public void multiplyAdd(
      int n, Strip out, double scale, Strip a, @Nullable Strip b, @Nullable Strip c, double shift) {
    for (int i = 0; i < n; i++) {
      double factor = b == null ? scale : scale * b.data[b.offset + i];
      out.data[out.offset + i] =
          fma(a.data[a.offset + i], factor, c == null ? shift : c.data[c.offset + i]);
    }
  }

  @Override
  public void divide(int n, Strip out, Strip a, Strip b) {
    for (int i = 0; i < n; i++) {
      out.data[out.offset + i] = a.data[a.offset + i] / b.data[b.offset + i];
    }
  }

  @Override
  public void max(int n, Strip out, Strip a, Strip b) {
    for (int i = 0; i < n; i++) {
      out.data[out.offset + i] = Math.max(a.data[a.offset + i], b.data[b.offset + i]);
    }
  }

  /** With a = ½k ln 2 + r and s = 2ᵏ, tanh(a) follows from tanh(r) = q/p by the addition rule. */
  @Override
  public void tanh(int n, Strip out, Strip a) {
    for (int i = 0; i < n; i++) {
      double argument = clampMagnitude(a.data[a.offset + i], TANH_LIMIT);
      double rounded = fma(argument, 2 * LOG2_E, EXPONENT_SHIFT);
      double r = fma(rounded - EXPONENT_SHIFT, -LN2_HIGH / 2, argument);
      double p = evaluatePadeDenominator(r * r);
      double q = r * evaluatePadeNumerator(r * r);
      double s = toPowerOfTwo(rounded);
      out.data[out.offset + i] = fma(s - 1, p, (s + 1) * q) / fma(s + 1, p, (s - 1) * q);
    }
  }

  /**
   * With a = k ln 2 + 2r and tanh(r) = q/p, exp(a) = 2ᵏ(1 + 2q/(p - q)). 2ᵏ is applied as two
   * factors, so that overflow and underflow need no special case.
   */
  @Override
  public void exp(int n, Strip out, Strip a) {
    for (int i = 0; i < n; i++) {
      double argument = clampMagnitude(a.data[a.offset + i], EXP_LIMIT);
      double k = fma(argument, LOG2_E, ROUNDING_SHIFT) - ROUNDING_SHIFT;
      double r = fma(k, -LN2_LOW, fma(k, -LN2_HIGH, argument)) * 0.5;
      double q = r * evaluatePadeNumerator(r * r);
      double firstExponent = fma(k, 0.5, EXPONENT_SHIFT);
      double secondExponent = k - (firstExponent - EXPONENT_SHIFT) + EXPONENT_SHIFT;
      out.data[out.offset + i] =
          fma(q / (evaluatePadeDenominator(r * r) - q), 2, 1)
              * toPowerOfTwo(firstExponent)
              * toPowerOfTwo(secondExponent);
    }
  }

  /** With a + phase·π = kπ + r, the result is (-1)ᵏ sin(r). */
  @Override
  public void sin(int n, Strip out, Strip a, double phase) {
    for (int i = 0; i < n; i++) {
      double angle = a.data[a.offset + i];
      if (Math.abs(angle) > SIN_LIMIT) {
        out.data[out.offset + i] = phase == 0 ? Math.sin(angle) : Math.cos(angle);
        continue;
      }
      double rounded = fma(angle, 1 / Math.PI, phase) + ROUNDING_SHIFT;
      double piMultiple = rounded - ROUNDING_SHIFT - phase;
      double r = fma(piMultiple, -PI_LOW, fma(piMultiple, -Math.PI, angle));
      double sine = r * sinc(r * r);
      out.data[out.offset + i] =
          Double.longBitsToDouble(
              Double.doubleToRawLongBits(sine) ^ (Double.doubleToRawLongBits(rounded) << 63));
    }
  }

  private static double evaluatePadeNumerator(double square) {
    return fma(square, fma(square, Q2, Q1), 1);
  }

  private static double evaluatePadeDenominator(double square) {
    return fma(square, fma(square, fma(square, P3, P2), P1), 1);
  }

  /** Sums the even and odd powers of r² separately, which halves the dependency chain. */
  private static double sinc(double square) {
    double t = square * square;
    double even = fma(t, fma(t, fma(t, fma(t, S10, S8), S6), S4), S2);
    double odd = fma(t, fma(t, fma(t, fma(t, S9, S7), S5), S3), S1);
    return fma(fma(even, square, odd), square, 1);
  }

  private static double toPowerOfTwo(double rounded) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(rounded) << 52);
  }

  private static double clampMagnitude(double value, double limit) {
    return value > limit ? limit : value < -limit ? -limit : value;
  }
}
