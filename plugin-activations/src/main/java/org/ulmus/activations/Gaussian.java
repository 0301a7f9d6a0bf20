package org.ulmus.activations;

import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;

/** The Gaussian exp(-z²). */
public final class Gaussian implements Activation {
  @Override
  public String name() {
    return "gaussian";
  }

  @Override
  public Expr apply(Expr z) {
    return z.times(z).negate().exp();
  }
}
