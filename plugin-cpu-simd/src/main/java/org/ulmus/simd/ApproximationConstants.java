package org.ulmus.simd;

/**
 * Constants for exp, tanh and sin. The backend implements these functions because the JDK's vector
 * versions are slower, round differently from its scalar versions, and are not available on ARM.
 */
final class ApproximationConstants {
  /** Adding this value rounds to an integer, which is stored in the low bits of the mantissa. */
  static final double ROUNDING_SHIFT = 0x1.8p52;

  /**
   * {@link #ROUNDING_SHIFT} plus the exponent bias: the bits of the sum, shifted left by 52, are
   * 2ᵏ.
   */
  static final double EXPONENT_SHIFT = ROUNDING_SHIFT + 1023;

  static final double LOG2_E = 0x1.71547652b82fep0;
  static final double LN2_HIGH = 0x1.62e42fefa39efp-1;
  static final double LN2_LOW = 0x1.abc9e3b39803fp-56;
  static final double PI_LOW = 0x1.1a62633145c07p-53;

  /** Bound on |a| that keeps e²ᵃ from overflowing. tanh(a) rounds to ±1 for |a| ≥ 20. */
  static final double TANH_LIMIT = 300;

  /** Bound on |a| above which exp(a) overflows or underflows. */
  static final double EXP_LIMIT = 750;

  /** Bound on |a| above which argument reduction with a two-term π loses precision. */
  static final double SIN_LIMIT = 1e12;

  /**
   * Coefficients of the Padé approximant tanh(r) = r(1 + Q1 r² + Q2 r⁴)/(1 + P1 r² + P2 r⁴ + P3
   * r⁶), which is accurate to machine precision for |r| ≤ ¼ ln 2.
   */
  static final double Q1 = 4.0 / 33, Q2 = 1.0 / 495, P1 = 5.0 / 11, P2 = 2.0 / 99, P3 = 1.0 / 10395;

  /** Taylor coefficients of sin(r)/r in r², accurate to machine precision for |r| ≤ π/2. */
  static final double S1 = -1.0 / (2 * 3),
      S2 = -S1 / (4 * 5),
      S3 = -S2 / (6 * 7),
      S4 = -S3 / (8 * 9),
      S5 = -S4 / (10 * 11),
      S6 = -S5 / (12 * 13),
      S7 = -S6 / (14 * 15),
      S8 = -S7 / (16 * 17),
      S9 = -S8 / (18 * 19),
      S10 = -S9 / (20 * 21);

  private ApproximationConstants() {}
}
