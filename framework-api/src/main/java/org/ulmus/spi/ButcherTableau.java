package org.ulmus.spi;

import org.ulmus.input.InputException;
import org.ulmus.input.Options;

/** A family of Runge-Kutta methods, implicit ones included. */
public interface ButcherTableau extends Component {
  /**
   * Returns the family's member with {@code stageCount} stages, unless its own options fix the
   * number.
   *
   * @throws InputException if {@code stageCount} is unsupported; the message must list the
   *     supported counts
   */
  Coefficients coefficients(int stageCount, Options options);
}
