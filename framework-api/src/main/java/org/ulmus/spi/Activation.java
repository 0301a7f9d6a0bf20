package org.ulmus.spi;

import java.util.function.UnaryOperator;
import org.ulmus.expr.Expr;

/** A neuron's nonlinearity. Its derivatives and kernels are generated from its formula. */
public interface Activation extends Component {
  /** The {@link #smoothness} of a function whose derivatives are all continuous. */
  int SMOOTH = Integer.MAX_VALUE;

  /** Returns the activation of {@code z}. It must be finite, with its derivatives, for any z. */
  Expr apply(Expr z);

  /**
   * Returns the number of continuous derivatives: 0 for ReLU, and -1 for a step. An equation of
   * order n needs at least n - 1. By default it is determined numerically at the formula's
   * breakpoints.
   */
  default int smoothness() {
    return Smoothness.countContinuousDerivatives(this);
  }

  /** Returns an activation with this name and formula. */
  static Activation of(String name, UnaryOperator<Expr> formula) {
    return new Activation() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Expr apply(Expr z) {
        return formula.apply(z);
      }
    };
  }
}
