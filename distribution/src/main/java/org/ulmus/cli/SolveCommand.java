package org.ulmus.cli;

import java.util.List;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.model.Model;
import org.ulmus.plot.PlotBuilder;
import picocli.CommandLine.Model.CommandSpec;

/** {@code ulmus solve}. */
final class SolveCommand extends ProblemCommand {
  @Override
  public CommandSpec createSpec() {
    return createProblemSpec(
        "Solve a problem by random features and least squares.",
        List.of(
            "solve poisson.yaml --set tolerance=1e-8 --plot u.png",
            "solve fin.yaml --grid 50 --eval 'flux=-k*T_x' --out fin.csv",
            "solve plate.yaml --integrate 'dn(u) on hole' --save plate.ulm"));
  }

  @Override
  Timed.Computation<Model> createComputation(Ulmus ulmus, ProblemFile file, Arguments arguments) {
    arguments.require(
        arguments
            .getChoice(Option.SHOW, PlotBuilder.PlotType.class)
            .filter(PlotBuilder.PlotType.LOSS::equals)
            .isEmpty(),
        "--show loss needs a trained model. Use train, or another plot type.");
    return () -> ulmus.solve(file.problem(), file.settings());
  }
}
