package org.ulmus.features.builtin;

import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;

/**
 * The sine. On smooth solutions its error reaches rounding level, whereas that of tanh stagnates
 * near 1e-8.
 */
public final class Sine implements Activation {
  @Override
  public String name() {
    return "sin";
  }

  @Override
  public Expr apply(Expr z) {
    return z.sin();
  }
}
