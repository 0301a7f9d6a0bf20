package org.ulmus.numerics;

/** Selects a fraction of the indices with low discrepancy and no period that could alias data. */
public final class GoldenRatioSubsampler {
  private static final double INVERSE_GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

  private GoldenRatioSubsampler() {}

  /** Returns whether the nonnegative {@code index} is in the subset of density {@code fraction}. */
  public static boolean isSelected(int index, double fraction) {
    return (index * INVERSE_GOLDEN_RATIO) % 1 < fraction;
  }
}
