package org.ulmus.tableaux;

import org.ulmus.input.Options;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.spi.Coefficients;

/** The Gauss methods: order 2s, A-stable and symplectic, with no damping of stiff modes. */
public final class Gauss implements ButcherTableau {
  @Override
  public String name() {
    return "gauss";
  }

  @Override
  public Coefficients coefficients(int stageCount, Options options) {
    Legendre.requireStageCount(name(), stageCount, 1);
    return Collocation.fromNodes(Legendre.computeGaussNodes(stageCount));
  }
}
