package org.ulmus.cli;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalDouble;
import org.ulmus.Ulmus;
import org.ulmus.discovery.DeviceSelection;
import org.ulmus.model.Integral;
import org.ulmus.model.Model;
import org.ulmus.model.Status;

/** Saves, evaluates and reports a newly computed model. */
record ResultWriter(Arguments arguments, OutputOptions outputOptions, Console console) {
  /** Writes the requested outputs and the report, and returns the exit status. */
  int writeResult(
      Timed<Model> timedModel,
      Ulmus ulmus,
      DeviceSelection deviceSelection,
      OptionalDouble tolerance)
      throws IOException {
    long startNanos = System.nanoTime();
    Model model = timedModel.result();
    Map<String, Object> report = model.report().toMap();
    report.put("runs", timedModel.runSeconds());
    if (arguments.hasOption(Option.SAVE)) {
      model.save(arguments.getPath(Option.SAVE).orElseThrow());
    }
    double[][] values =
        outputOptions.hasPoints()
            ? model.predict(
                outputOptions.getPoints(),
                ulmus.device(deviceSelection, outputOptions.estimateOperationCount(model)).device())
            : new double[0][];
    Map<String, Integral> integrals = outputOptions.writeOutputs(model, values, console, report);
    Map<String, Double> timings = new LinkedHashMap<>(model.report().effort().timings());
    timings.put("output", (System.nanoTime() - startNanos) * 1e-9);
    report.put("timings", timings);
    model.report().notes().forEach(console::printWarning);
    if (arguments.isJson()) {
      console.printJson(report);
    } else {
      Summary summary = new Summary(outputOptions.getSummaryWriter(console));
      summary.printModel(timedModel, tolerance);
      summary.printIntegrals(integrals);
    }
    if (model.report().status() == Status.NOT_CONVERGED) {
      console.out().flush();
      console
          .err()
          .println("not converged: " + arguments.getInputFile() + ": " + model.report().message());
      return Main.NOT_CONVERGED;
    }
    return Main.SUCCESS;
  }
}
