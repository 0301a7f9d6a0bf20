package org.ulmus.tableaux;

import org.ulmus.input.Options;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.spi.Coefficients;

/**
 * The Lobatto IIIA methods: order 2s - 2 and A-stable. The nodes include 0 and 1, so A is singular.
 */
public final class LobattoIIIA implements ButcherTableau {
  @Override
  public String name() {
    return "lobatto-iiia";
  }

  @Override
  public Coefficients coefficients(int stageCount, Options options) {
    Legendre.requireStageCount(name(), stageCount, 2);
    return Collocation.fromNodes(
        Legendre.findZeros(
            t ->
                Legendre.evaluatePolynomial(stageCount, t)
                    - Legendre.evaluatePolynomial(stageCount - 2, t),
            stageCount));
  }
}
