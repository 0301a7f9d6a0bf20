package org.ulmus.model;

import java.util.Locale;

/** How a fit ended. */
public enum Status {
  /** The estimated error is within the tolerance. */
  CONVERGED,
  /**
   * The user fixed the size or trained a network, and the residual is small. Only a network has an
   * error estimate, which is within the tolerance or 1e-2.
   */
  FITTED,
  /** The result is the best iterate, and is unreliable. {@link Report#reason} gives the cause. */
  NOT_CONVERGED;

  /** The maximum relative residual of a result that is {@link #FITTED}. */
  public static final double MAX_FITTED_RESIDUAL = 1e-2;

  /** Returns the name in reports, such as {@code not_converged}. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
