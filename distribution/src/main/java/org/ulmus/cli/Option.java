package org.ulmus.cli;

import java.nio.file.Path;
import picocli.CommandLine.Model.OptionSpec;

/** A command-line option. */
enum Option {
  SET(
      "--set",
      "KEY=VALUE",
      String[].class,
      "Override a key, using dots for nested keys: fit.hidden_dim=500, let.nu=0.1, threads=1."),
  TARGET("--target", "COLUMN", String[].class, "The columns to predict."),
  INPUT(
      "--input",
      "COLUMN",
      String[].class,
      "The input columns. Default: all other numeric columns."),
  AT(
      "--at",
      "POINTS.csv",
      Path.class,
      "Evaluate at these points. The header names the coordinates."),
  GRID("--grid", "N", int.class, "Evaluate at N evenly spaced points along each coordinate."),
  SLICE(
      "--slice",
      "NAME=VALUE",
      String[].class,
      "Fix a coordinate of the grid or plot, as in t=0.5."),
  EVAL(
      "--eval",
      "EXPR",
      String[].class,
      "Add an expression of the solution, such as k*u_x or flux=k*u_x."),
  INTEGRATE(
      "--integrate",
      "EXPR",
      String[].class,
      "Integrate an expression over the region, or as in 'dn(u) on hole'."),
  OUT(
      "--out",
      "VALUES.csv",
      Path.class,
      "Write the values to this file instead of standard output."),
  IMAGE("--out", "FILE", Path.class, "The image file to write: .png or .svg."),
  EXPORT("--out", "FILE", Path.class, "The file to write: .vtu, .pvd or .onnx."),
  SAVE("--save", "MODEL", Path.class, "Save the model to this file."),
  PLOT("--plot", "FILE", Path.class, "Plot the result, as .png or .svg."),
  SHOW(
      "--show",
      "TYPE",
      String.class,
      "The plot type: solution (the default), error, residual, patches or loss."),
  FRAMES("--frames", "N", int.class, "The number of time frames to export. Default: 21."),
  METRIC("--metric", "NAME", String.class, "Print only relative_l2, rmse, mae, r2 or max_error."),
  RESUME("--resume", "MODEL", Path.class, "Resume training from this model or checkpoint."),
  REPEAT(
      "--repeat", "N", int.class, "Compute N times from scratch, and report the time of each run."),
  JSON("--json", "", boolean.class, "Print only a JSON object.");

  final String flag;
  private final String label;
  private final Class<?> type;
  private final String description;

  Option(String flag, String label, Class<?> type, String description) {
    this.flag = flag;
    this.label = label;
    this.type = type;
    this.description = description;
  }

  OptionSpec createSpec() {
    OptionSpec.Builder builder =
        OptionSpec.builder(flag)
            .type(type)
            .description(description)
            .required(this == TARGET || this == IMAGE || this == EXPORT);
    if (this == TARGET || this == INPUT) {
      return builder.paramLabel(label).arity("1..*").build();
    }
    return (label.isEmpty() ? builder : builder.paramLabel(label).arity("1")).build();
  }
}
