package org.ulmus.tableaux;

import org.ulmus.input.Options;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.spi.Coefficients;

/** The Radau IIA methods: order 2s - 1 and L-stable. The last node is 1. */
public final class RadauIIA implements ButcherTableau {
  @Override
  public String name() {
    return "radau-iia";
  }

  @Override
  public Coefficients coefficients(int stageCount, Options options) {
    Legendre.requireStageCount(name(), stageCount, 1);
    return Collocation.fromNodes(
        Legendre.findZeros(
            t ->
                Legendre.evaluatePolynomial(stageCount, t)
                    - Legendre.evaluatePolynomial(stageCount - 1, t),
            stageCount));
  }
}
