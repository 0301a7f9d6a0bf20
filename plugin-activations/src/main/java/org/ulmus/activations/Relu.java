package org.ulmus.activations;

import org.ulmus.expr.Expr;
import org.ulmus.spi.Activation;

/**
 * The rectifier max(z, 0). Its derivative is discontinuous at 0, so it supports only equations up
 * to first order.
 */
public final class Relu implements Activation {
  @Override
  public String name() {
    return "relu";
  }

  @Override
  public Expr apply(Expr z) {
    return z.max(Expr.ZERO);
  }
}
