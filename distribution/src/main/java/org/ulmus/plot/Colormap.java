package org.ulmus.plot;

import java.awt.Color;

/** A colormap. Lightness is linear in Oklab, so it is perceptually uniform, also in grayscale. */
enum Colormap {
  /** From dark violet through blue and green to yellow. */
  SEQUENTIAL,
  /** From blue through white to red, for values of both signs. */
  DIVERGING;

  /** Returns the RGB color at {@code fraction} of the range, clamped to [0, 1]. */
  int getColor(double fraction) {
    double s = Math.clamp(fraction, 0.0, 1.0);
    if (this == SEQUENTIAL) {
      return convertToRgb(
          0.28 + 0.63 * s,
          0.076 + 0.1 * Math.pow(s, 2.8) + 0.045 * Math.pow(1 - s, 4),
          315 - 212 * s);
    }
    double centerDistance = Math.abs(2 * s - 1);
    return convertToRgb(
        0.97 - 0.55 * centerDistance,
        0.15 * Math.sin(centerDistance * Math.PI / 1.8),
        s < 0.5 ? 240 + 22 * centerDistance : 48 - 26 * centerDistance);
  }

  /** Converts from lightness, chroma and hue in degrees, by Ottosson's matrices. */
  private static int convertToRgb(double lightness, double chroma, double hue) {
    double a = chroma * Math.cos(Math.toRadians(hue));
    double b = chroma * Math.sin(Math.toRadians(hue));
    double l = Math.pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    double m = Math.pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    double s = Math.pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    return new Color(
            encodeGamma(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
            encodeGamma(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
            encodeGamma(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s))
        .getRGB();
  }

  private static float encodeGamma(double linear) {
    return (float)
        Math.clamp(
            linear < 0.0031308 ? 12.92 * linear : 1.055 * Math.pow(linear, 1 / 2.4) - 0.055,
            0.0,
            1.0);
  }
}
