package org.ulmus.cli;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.ulmus.Ulmus;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.discovery.SelectedDevice;
import org.ulmus.model.Integral;
import org.ulmus.model.Model;
import picocli.CommandLine.Model.CommandSpec;

/** {@code ulmus predict}. */
final class PredictCommand extends ModelCommand {
  @Override
  public CommandSpec createSpec() {
    return createModelSpec(
        "Evaluate or integrate a saved model.",
        List.of(
            "predict plate.ulm --at points.csv --eval 'k*u_x' --out values.csv",
            "predict heat.ulm --grid 101 --slice t=0.5",
            "predict heat.ulm --integrate 'u on t = 1'"),
        Option.AT,
        Option.GRID,
        Option.SLICE,
        Option.EVAL,
        Option.INTEGRATE,
        Option.OUT,
        Option.SET,
        Option.REPEAT,
        Option.JSON);
  }

  @Override
  void run(
      Model model,
      Ulmus ulmus,
      DeviceSelection deviceSelection,
      Arguments arguments,
      Console console)
      throws IOException {
    OutputOptions outputOptions =
        new OutputOptions(arguments, model.domain(), model.outputs(), model.definitions());
    arguments.require(
        outputOptions.hasPoints() || arguments.hasOption(Option.INTEGRATE),
        "predict requires evaluation points or an integral. Add --at POINTS.csv, --grid N or"
            + " --integrate EXPR.");
    SelectedDevice selected =
        ulmus.device(deviceSelection, outputOptions.estimateOperationCount(model));
    Timed<double[][]> values =
        Timed.repeat(
            arguments.getRepeatCount(),
            () -> model.predict(outputOptions.getPoints(), selected.device()));

    // The saved model's report, with this command's backend and run times.
    Map<String, Object> report = model.report().toMap();
    report.put("backend", selected.backend());
    report.put("hardware", selected.device().describe());
    report.put("seconds", values.runSeconds().getLast());
    report.put("runs", values.runSeconds());
    Map<String, Integral> integrals =
        outputOptions.writeOutputs(model, values.result(), console, report);
    if (arguments.isJson()) {
      console.printJson(report);
      return;
    }
    new Summary(outputOptions.getSummaryWriter(console)).printIntegrals(integrals);
    if (outputOptions.hasPoints()) {
      console
          .err()
          .println(
              outputOptions.getPoints().length
                  + " points on "
                  + selected.backend()
                  + " in "
                  + values.formatRunTimes());
    }
  }
}
