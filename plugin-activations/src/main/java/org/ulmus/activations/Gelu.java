package org.ulmus.activations;

import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;

/** The Gaussian error linear unit z Φ(z), in its exact form. */
public final class Gelu implements Activation {
  @Override
  public String name() {
    return "gelu";
  }

  @Override
  public Expr apply(Expr z) {
    return z.times(0.5).times(z.times(Math.sqrt(0.5)).erf().plus(1));
  }
}
