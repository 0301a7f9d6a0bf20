package org.ulmus.activations;

import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;

/** The smooth rectifier log(1 + eᶻ). */
public final class Softplus implements Activation {
  @Override
  public String name() {
    return "softplus";
  }

  @Override
  public Expr apply(Expr z) {
    return z.softplus();
  }
}
