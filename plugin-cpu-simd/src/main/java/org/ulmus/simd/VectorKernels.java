package org.ulmus.simd;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.XOR;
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
import static org.ulmus.simd.Species.EXACT_CLASS;
import static org.ulmus.simd.Species.LANES;
import static org.ulmus.simd.Species.SPECIES;

import jdk.incubator.vector.DoubleVector;
import org.jspecify.annotations.Nullable;
import org.ulmus.compute.HostMatrix;

/**
 * The kernels on the Vector API. {@link ScalarKernels} documents the formulas, and processes the
 * tail that does not fill a vector. No vector is passed to an Ulmus method: if the call were not
 * inlined, the vector would be boxed.
 */
final class VectorKernels implements Kernels {
  private final ScalarKernels scalar = new ScalarKernels();

  private VectorKernels() {}

  /**
   * Returns the interface type, so that bytecode verification of the caller does not load this
   * class.
   */
  static Kernels create() {
    return new VectorKernels();
  }

  @Override
  public String describe() {
    return "Vector API, " + SPECIES.vectorBitSize() + "-bit";
  }

  @Override
  public void multiplyTiles(
      double alpha, HostMatrix a, Operand b, boolean accumulate, HostMatrix c) {
    VectorTile.multiplyTiles(alpha, a, b, accumulate, c);
  }

  @Override
  public double dot(int n, Strip a, Strip b) {
    DoubleVector even = DoubleVector.zero(SPECIES);
    DoubleVector odd = even;
    int loopBound = n & -(2 * LANES);
    for (int i = 0; i < loopBound; i += 2 * LANES) {
      even =
          fromArray(SPECIES, a.data, a.offset + i)
              .fma(fromArray(SPECIES, b.data, b.offset + i), even);
      odd =
          fromArray(SPECIES, a.data, a.offset + i + LANES)
              .fma(fromArray(SPECIES, b.data, b.offset + i + LANES), odd);
    }
    double sum = even.add(odd).reduceLanes(ADD);
    return loopBound == n
        ? sum
        : sum + scalar.dot(n - loopBound, a.slice(loopBound), b.slice(loopBound));
  }

  /** Has one loop per case: with a branch inside the loop, C2 does not eliminate bounds checks. */
  @Override
  public void multiplyAdd(
      int n, Strip out, double scale, Strip a, @Nullable Strip b, @Nullable Strip c, double shift) {
    DoubleVector scales = broadcast(SPECIES, scale);
    DoubleVector shifts = broadcast(SPECIES, shift);
    int loopBound = n & -LANES;
    if (b == null) {
      if (c == null) {
        for (int i = 0; i < loopBound; i += LANES) {
          EXACT_CLASS
              .cast(fromArray(SPECIES, a.data, a.offset + i).fma(scales, shifts))
              .intoArray(out.data, out.offset + i);
        }
      } else {
        for (int i = 0; i < loopBound; i += LANES) {
          EXACT_CLASS
              .cast(
                  fromArray(SPECIES, a.data, a.offset + i)
                      .fma(scales, fromArray(SPECIES, c.data, c.offset + i)))
              .intoArray(out.data, out.offset + i);
        }
      }
    } else if (c == null) {
      for (int i = 0; i < loopBound; i += LANES) {
        EXACT_CLASS
            .cast(
                fromArray(SPECIES, a.data, a.offset + i)
                    .fma(scales.mul(fromArray(SPECIES, b.data, b.offset + i)), shifts))
            .intoArray(out.data, out.offset + i);
      }
    } else {
      for (int i = 0; i < loopBound; i += LANES) {
        EXACT_CLASS
            .cast(
                fromArray(SPECIES, a.data, a.offset + i)
                    .fma(
                        scales.mul(fromArray(SPECIES, b.data, b.offset + i)),
                        fromArray(SPECIES, c.data, c.offset + i)))
            .intoArray(out.data, out.offset + i);
      }
    }
    if (loopBound < n) {
      scalar.multiplyAdd(
          n - loopBound,
          out.slice(loopBound),
          scale,
          a.slice(loopBound),
          b == null ? null : b.slice(loopBound),
          c == null ? null : c.slice(loopBound),
          shift);
    }
  }

  @Override
  public void divide(int n, Strip out, Strip a, Strip b) {
    int loopBound = n & -LANES;
    for (int i = 0; i < loopBound; i += LANES) {
      EXACT_CLASS
          .cast(
              fromArray(SPECIES, a.data, a.offset + i)
                  .div(fromArray(SPECIES, b.data, b.offset + i)))
          .intoArray(out.data, out.offset + i);
    }
    if (loopBound < n) {
      scalar.divide(n - loopBound, out.slice(loopBound), a.slice(loopBound), b.slice(loopBound));
    }
  }

  @Override
  public void max(int n, Strip out, Strip a, Strip b) {
    int loopBound = n & -LANES;
    for (int i = 0; i < loopBound; i += LANES) {
      EXACT_CLASS
          .cast(
              fromArray(SPECIES, a.data, a.offset + i)
                  .max(fromArray(SPECIES, b.data, b.offset + i)))
          .intoArray(out.data, out.offset + i);
    }
    if (loopBound < n) {
      scalar.max(n - loopBound, out.slice(loopBound), a.slice(loopBound), b.slice(loopBound));
    }
  }

  @Override
  public void tanh(int n, Strip out, Strip a) {
    DoubleVector one = broadcast(SPECIES, 1.0);
    int loopBound = n & -LANES;
    int i = 0;
    for (; i < loopBound; i += LANES) {
      DoubleVector argument = fromArray(SPECIES, a.data, a.offset + i);
      if (argument.abs().compare(GT, TANH_LIMIT).anyTrue()) {
        break;
      }
      DoubleVector rounded = argument.fma(2 * LOG2_E, EXPONENT_SHIFT);
      DoubleVector r = rounded.sub(EXPONENT_SHIFT).fma(broadcast(SPECIES, -LN2_HIGH / 2), argument);
      DoubleVector square = r.mul(r);
      DoubleVector p = square.fma(P3, P2).fma(square, broadcast(SPECIES, P1)).fma(square, one);
      DoubleVector q = r.mul(square.fma(Q2, Q1).fma(square, one));
      DoubleVector s = rounded.reinterpretAsLongs().lanewise(LSHL, 52).reinterpretAsDoubles();
      DoubleVector sMinusOne = s.sub(one);
      DoubleVector sPlusOne = s.add(one);
      EXACT_CLASS
          .cast(sMinusOne.fma(p, sPlusOne.mul(q)).div(sPlusOne.fma(p, sMinusOne.mul(q))))
          .intoArray(out.data, out.offset + i);
    }
    if (i < n) {
      scalar.tanh(n - i, out.slice(i), a.slice(i));
    }
  }

  @Override
  public void exp(int n, Strip out, Strip a) {
    DoubleVector one = broadcast(SPECIES, 1.0);
    int loopBound = n & -LANES;
    for (int i = 0; i < loopBound; i += LANES) {
      DoubleVector v = fromArray(SPECIES, a.data, a.offset + i);
      v = v.blend(EXP_LIMIT, v.compare(GT, EXP_LIMIT)).blend(-EXP_LIMIT, v.compare(LT, -EXP_LIMIT));
      DoubleVector k = v.fma(LOG2_E, ROUNDING_SHIFT).sub(ROUNDING_SHIFT);
      DoubleVector r =
          k.fma(broadcast(SPECIES, -LN2_LOW), k.fma(broadcast(SPECIES, -LN2_HIGH), v)).mul(0.5);
      DoubleVector square = r.mul(r);
      DoubleVector p = square.fma(P3, P2).fma(square, broadcast(SPECIES, P1)).fma(square, one);
      DoubleVector q = r.mul(square.fma(Q2, Q1).fma(square, one));
      DoubleVector firstExponent = k.fma(0.5, EXPONENT_SHIFT);
      DoubleVector secondExponent = k.sub(firstExponent.sub(EXPONENT_SHIFT)).add(EXPONENT_SHIFT);
      EXACT_CLASS
          .cast(
              q.div(p.sub(q))
                  .fma(2.0, 1.0)
                  .mul(firstExponent.reinterpretAsLongs().lanewise(LSHL, 52).reinterpretAsDoubles())
                  .mul(
                      secondExponent
                          .reinterpretAsLongs()
                          .lanewise(LSHL, 52)
                          .reinterpretAsDoubles()))
          .intoArray(out.data, out.offset + i);
    }
    if (loopBound < n) {
      scalar.exp(n - loopBound, out.slice(loopBound), a.slice(loopBound));
    }
  }

  @Override
  public void sin(int n, Strip out, Strip a, double phase) {
    int loopBound = n & -LANES;
    int i = 0;
    for (; i < loopBound; i += LANES) {
      DoubleVector angle = fromArray(SPECIES, a.data, a.offset + i);
      if (angle.abs().compare(GT, SIN_LIMIT).anyTrue()) {
        break;
      }
      DoubleVector rounded = angle.fma(1 / Math.PI, phase).add(ROUNDING_SHIFT);
      DoubleVector piMultiple = rounded.sub(ROUNDING_SHIFT).sub(phase);
      DoubleVector r =
          piMultiple.fma(
              broadcast(SPECIES, -PI_LOW), piMultiple.fma(broadcast(SPECIES, -Math.PI), angle));
      DoubleVector square = r.mul(r);
      DoubleVector t = square.mul(square);
      DoubleVector even =
          t.fma(S10, S8)
              .fma(t, broadcast(SPECIES, S6))
              .fma(t, broadcast(SPECIES, S4))
              .fma(t, broadcast(SPECIES, S2));
      DoubleVector odd =
          t.fma(S9, S7)
              .fma(t, broadcast(SPECIES, S5))
              .fma(t, broadcast(SPECIES, S3))
              .fma(t, broadcast(SPECIES, S1));
      EXACT_CLASS
          .cast(
              r.mul(even.fma(square, odd).fma(square, broadcast(SPECIES, 1.0)))
                  .reinterpretAsLongs()
                  .lanewise(XOR, rounded.reinterpretAsLongs().lanewise(LSHL, 63))
                  .reinterpretAsDoubles())
          .intoArray(out.data, out.offset + i);
    }
    if (i < n) {
      scalar.sin(n - i, out.slice(i), a.slice(i), phase);
    }
  }
}
