package org.ulmus.features.builtin;

import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;

/** The hyperbolic tangent. */
public final class Tanh implements Activation {
  @Override
  public String name() {
    return "tanh";
  }

  @Override
  public Expr apply(Expr z) {
    return z.tanh();
  }
}
