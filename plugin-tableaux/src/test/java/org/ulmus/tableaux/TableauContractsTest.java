package org.ulmus.tableaux;

import java.util.List;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.ulmus.input.Options;
import org.ulmus.spi.ButcherTableau;
import org.ulmus.testkit.ButcherTableauContract;

@ParameterizedClass
@MethodSource("createTestCases")
class TableauContractsTest extends ButcherTableauContract {
  @Parameter(0)
  ButcherTableau family;

  @Parameter(1)
  int orderDeficit;

  @Parameter(2)
  Options options;

  static List<Arguments> createTestCases() {
    return List.of(
        Arguments.of(new Gauss(), 0, Options.NONE),
        Arguments.of(new RadauIIA(), 1, Options.NONE),
        Arguments.of(new LobattoIIIA(), 2, Options.NONE),
        Arguments.of(new Collocation(), 2, Options.of("nodes", List.of(0.25, 0.5, 0.75))));
  }

  @Override
  protected ButcherTableau tableau() {
    return family;
  }

  @Override
  protected int order(int stageCount) {
    return 2 * stageCount - orderDeficit;
  }

  @Override
  protected Options options() {
    return options;
  }
}
