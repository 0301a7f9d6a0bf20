package org.ulmus.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs each command once, so that the launcher can archive the classes that they load. */
public final class AotTrainingRun {
  private AotTrainingRun() {}

  /**
   * Runs the commands. The arguments are the directory of {@code rehearsal.yaml} and a temporary
   * directory.
   */
  public static void main(String[] directories) throws IOException {
    String problem = Path.of(directories[0], "rehearsal.yaml").toString();
    String points =
        Files.writeString(
                Path.of(directories[1], "points.csv"), "x,t,u\n0.5,0.5,0.29\n0.6,0.4,0.38\n")
            .toString();
    String values = Path.of(directories[1], "values.csv").toString();
    String model = Path.of(directories[1], "model.ulm").toString();
    PrintWriter nullWriter = new PrintWriter(Writer.nullWriter());
    Console console = new Console(nullWriter, nullWriter);
    // Repeated until the vector kernels have loaded too.
    Main.run(console, "solve", problem, "--repeat", "5", "--json", "--at", points, "--out", values);
    Main.run(
        console,
        "solve",
        problem,
        "--set",
        "fit.hidden_dim=50",
        "--set",
        "fit.solver=ridge",
        "--save",
        model);
    Main.run(console, "solve", problem, "--set", "data=" + points, "--json");
    Main.run(console, "train", problem, "--set", "train.steps=2");
    Main.run(
        console, "predict", model, "--at", points, "--eval", "u_x", "--integrate", "u on t = 1");
    Main.run(console, "score", model, points);
    Main.run(console, "fit", points, "--target", "u", "--set", "fit.hidden_dim=20");
    Main.run(
        console,
        "plot",
        model,
        "--slice",
        "t=1",
        "--out",
        Path.of(directories[1], "curve.png").toString());
  }
}
