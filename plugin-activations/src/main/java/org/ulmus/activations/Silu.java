package org.ulmus.activations;

import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;

/** The sigmoid-weighted linear unit, also called swish. */
public final class Silu implements Activation {
  @Override
  public String name() {
    return "silu";
  }

  @Override
  public Expr apply(Expr z) {
    return z.times(z.sigmoid());
  }
}
