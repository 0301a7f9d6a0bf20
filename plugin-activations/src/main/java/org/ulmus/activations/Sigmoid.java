package org.ulmus.activations;

import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;

/** The logistic function 1/(1 + e⁻ᶻ). */
public final class Sigmoid implements Activation {
  @Override
  public String name() {
    return "sigmoid";
  }

  @Override
  public Expr apply(Expr z) {
    return z.sigmoid();
  }
}
