package org.ulmus.cli;

import java.io.File;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.ulmus.Ulmus;
import org.ulmus.discovery.PluginStatus;
import picocli.CommandLine.Model.CommandSpec;

/** {@code ulmus plugins}. */
final class PluginsCommand implements Command {
  @Override
  public CommandSpec createSpec() {
    return Command.createCommandSpec(
        "List the discovered components, their JARs, and why any is unusable.",
        List.of(),
        Option.JSON);
  }

  @Override
  public int run(Ulmus ulmus, Arguments arguments, Console console) {
    List<PluginStatus> statuses = ulmus.plugins();
    if (arguments.isJson()) {
      console.printJson(
          Map.of("components", statuses.stream().map(PluginsCommand::toMap).toList()));
      return Main.SUCCESS;
    }
    for (PluginStatus status : statuses) {
      console
          .out()
          .printf(
              "%-12s %-12s %s%n",
              status.kind(), status.name(), new File(status.source()).getName());
      if (!status.usable()) {
        console.out().println("    unusable: " + status.cause());
      }
      if (!status.remedy().isEmpty()) {
        console.out().println("    " + status.remedy());
      }
    }
    return Main.SUCCESS;
  }

  private static Map<String, Object> toMap(PluginStatus status) {
    Map<String, Object> map = new LinkedHashMap<>();
    map.put("kind", status.kind());
    map.put("name", status.name());
    map.put("source", status.source());
    map.put("usable", status.usable());
    map.put("cause", status.cause());
    map.put("remedy", status.remedy());
    return map;
  }
}
