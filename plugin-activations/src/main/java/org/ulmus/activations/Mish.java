package org.ulmus.activations;

import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;

/** The function z tanh(softplus(z)). */
public final class Mish implements Activation {
  @Override
  public String name() {
    return "mish";
  }

  @Override
  public Expr apply(Expr z) {
    return z.times(z.softplus().tanh());
  }
}
