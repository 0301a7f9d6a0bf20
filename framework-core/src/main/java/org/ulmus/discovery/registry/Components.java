package org.ulmus.discovery.registry;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ulmus.compute.DeviceException;
import org.ulmus.discovery.PluginStatus;
import org.ulmus.expr.Evaluator;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.expr.Parser;
import org.ulmus.expr.Scope;
import org.ulmus.input.InputException;
import org.ulmus.input.NameSuggestions;
import org.ulmus.spi.Activation;
import org.ulmus.spi.Availability;
import org.ulmus.spi.Component;
import org.ulmus.spi.ComputeBackend;

/** An immutable registry of the available components and of the discovery failures. */
public final class Components {
  private final List<RegisteredComponent> registered;
  private final @Nullable ServiceScan scan;

  private Components(List<RegisteredComponent> registered, @Nullable ServiceScan scan) {
    this.registered = List.copyOf(registered);
    this.scan = scan;
  }

  /** Returns an empty registry, without the built-in components. */
  public static Components none() {
    return new Components(List.of(), null);
  }

  /**
   * Returns the components that {@code loader} provides. A plugin that fails to load does not
   * affect the others.
   */
  public static Components discover(ClassLoader loader) {
    ServiceScan scan = new ServiceScan(loader);
    return new Components(scan.registered, scan);
  }

  /**
   * Returns a copy with {@code component} added, replacing any with the same extension point and
   * name.
   */
  public Components with(Component component) {
    List<RegisteredComponent> changed = new ArrayList<>(registered);
    for (ExtensionPoint extensionPoint : ExtensionPoint.values()) {
      if (extensionPoint.type.isInstance(component)) {
        RegisteredComponent added = RegisteredComponent.of(extensionPoint, component, "the host");
        changed.removeIf(
            other -> other.extensionPoint() == extensionPoint && other.name().equals(added.name()));
        changed.add(added);
      }
    }
    if (Stream.of(ExtensionPoint.values()).noneMatch(point -> point.type.isInstance(component))) {
      throw new IllegalArgumentException(
          component.getClass() + " implements none of the five extension points");
    }
    return new Components(changed, scan);
  }

  private Stream<RegisteredComponent> streamEntries(Class<? extends Component> type) {
    return registered.stream().filter(entry -> entry.extensionPoint().type == type);
  }

  /** Returns the sorted names of the components of the extension point {@code type}. */
  public List<String> getNames(Class<? extends Component> type) {
    return streamEntries(type).map(RegisteredComponent::name).distinct().sorted().toList();
  }

  /** Returns every option key that some component of an extension point reads. */
  public Set<String> getOptionKeys(Class<? extends Component> type) {
    return streamEntries(type)
        .flatMap(entry -> entry.optionKeys().stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * Returns the component with the case-insensitive {@code name}.
   *
   * @throws InputException if there is none, or more than one
   */
  public <T extends Component> T require(Class<T> type, String name) {
    ExtensionPoint extensionPoint = ExtensionPoint.of(type);
    List<RegisteredComponent> matches = findByName(extensionPoint, name);
    if (matches.size() > 1) {
      throw new InputException(formatNameConflict(matches) + " Remove one of them.");
    }
    if (matches.isEmpty()) {
      throw new InputException(formatNotFoundMessage(extensionPoint, name));
    }
    return type.cast(matches.getFirst().component());
  }

  /** Returns the activation that {@code text} names, or defines as a formula in z. */
  public Activation resolveActivation(String text) {
    if (text.matches("[A-Za-z][\\w-]*") && !text.matches("z(-.*)?")) {
      return requireFinite(require(Activation.class, text));
    }
    Expr z = Expr.variable("z");
    Expr formula = Parser.parse(text, Scope.EMPTY.with("z", z));
    if (formula.find(Op.VARIABLE).isEmpty()) {
      throw new InputException("The formula '" + text + "' does not depend on z.");
    }
    return requireFinite(Activation.of(text, argument -> formula.substitute(Map.of(z, argument))));
  }

  /**
   * Checks {@code activation} at sample points, because a NaN from it would otherwise be attributed
   * to the problem.
   */
  private static Activation requireFinite(Activation activation) {
    Expr z = Expr.variable("z");
    Evaluator function = new Evaluator(activation.apply(z), List.of(z));
    DoubleStream.of(-3.1, -0.9, -0.1, 0.1, 0.9, 3.1)
        .filter(value -> !Double.isFinite(function.evaluate(value)))
        .findFirst()
        .ifPresent(value -> {
          throw new InputException(
              "The activation '"
                  + activation.name()
                  + "' is not finite at z = "
                  + value
                  + ". Choose one that is defined for every z.");
        });
    return activation;
  }

  /**
   * Runs {@code action}. A failure in a plugin's code becomes an {@link InputException} that names
   * the plugin, and heap exhaustion becomes a {@link DeviceException}.
   */
  public <T> T runWithErrorTranslation(Supplier<T> action) {
    try {
      return action.get();
    } catch (InputException
        | DeviceException
        | CancellationException
        | UncheckedIOException userFacing) {
      throw userFacing;
    } catch (OutOfMemoryError _) {
      // Memory use is estimated in advance, but the host application may occupy much of the heap.
      // The action's allocations are unreachable here, so recovery is safe.
      throw new DeviceException("Java ran out of memory. Reduce the problem size, or raise -Xmx.");
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
      Optional<RegisteredComponent> faultyPlugin =
          PluginFaultLocator.findFaultyPlugin(e, registered);
      if (faultyPlugin.isEmpty()) {
        throw e;
      }
      throw new InputException(
          "The "
              + faultyPlugin.get().extensionPoint().label
              + " '"
              + faultyPlugin.get().name()
              + "' from "
              + faultyPlugin.get().source()
              + " failed with "
              + e
              + ". Report this to the plugin's author, or select another component.",
          e);
    }
  }

  /** Returns the components of the extension point {@code type} whose names are unique. */
  <T extends Component> List<T> getUniquelyNamed(Class<T> type) {
    return streamEntries(type)
        .filter(entry -> findByName(entry.extensionPoint(), entry.name()).size() == 1)
        .map(entry -> type.cast(entry.component()))
        .toList();
  }

  /** Returns the load failures and name conflicts of the extension point {@code type}. */
  List<PluginStatus> getFailures(Class<? extends Component> type) {
    ExtensionPoint extensionPoint = ExtensionPoint.of(type);
    List<PluginStatus> failures = new ArrayList<>(scan == null ? List.of() : scan.failures);
    registered.stream()
        .filter(entry -> findByName(entry.extensionPoint(), entry.name()).size() > 1)
        .map(this::createStatus)
        .forEach(failures::add);
    failures.removeIf(status -> !status.kind().equals(extensionPoint.label));
    return failures;
  }

  /** Returns the status of every discovered component. This probes each backend. */
  public List<PluginStatus> getStatuses() {
    List<PluginStatus> statuses =
        new ArrayList<>(registered.stream().map(this::createStatus).toList());
    if (scan != null) {
      statuses.addAll(scan.failures);
      statuses.addAll(scan.findUnreadableJars());
    }
    statuses.sort(Comparator.comparing(PluginStatus::kind).thenComparing(PluginStatus::name));
    return List.copyOf(statuses);
  }

  private PluginStatus createStatus(RegisteredComponent entry) {
    List<RegisteredComponent> sameNameEntries = findByName(entry.extensionPoint(), entry.name());
    Availability availability =
        sameNameEntries.size() > 1
            ? new Availability.Unavailable(
                formatNameConflict(sameNameEntries), "Remove one of them.")
            : entry.component() instanceof ComputeBackend backend
                ? probe(backend)
                : new Availability.Ready("");
    return switch (availability) {
      case Availability.Unavailable(String reason, String hint) ->
          new PluginStatus(
              entry.extensionPoint().label, entry.name(), entry.source(), reason, hint);
      case Availability.Ready(String remark) ->
          new PluginStatus(entry.extensionPoint().label, entry.name(), entry.source(), "", remark);
    };
  }

  static Availability probe(ComputeBackend backend) {
    try {
      return Objects.requireNonNull(backend.probe());
    } catch (RuntimeException | LinkageError e) {
      return new Availability.Unavailable(
          "Its probe failed with " + e + ".", "Update the plugin, or remove it.");
    }
  }

  private List<RegisteredComponent> findByName(ExtensionPoint extensionPoint, String name) {
    return registered.stream()
        .filter(entry ->
            entry.extensionPoint() == extensionPoint && entry.name().equalsIgnoreCase(name))
        .toList();
  }

  private static String formatNameConflict(List<RegisteredComponent> sameNameEntries) {
    return "The "
        + sameNameEntries.getFirst().extensionPoint().label
        + " '"
        + sameNameEntries.getFirst().name()
        + "' is provided by both "
        + sameNameEntries.stream()
            .map(RegisteredComponent::source)
            .collect(Collectors.joining(" and "))
        + ".";
  }

  private String formatNotFoundMessage(ExtensionPoint extensionPoint, String name) {
    List<String> names = getNames(extensionPoint.type);
    StringJoiner message =
        new StringJoiner(" ").add("There is no " + extensionPoint.label + " named '" + name + "'.");
    NameSuggestions.findNearest(name, names)
        .ifPresent(suggestion -> message.add("Did you mean '" + suggestion + "'?"));
    message
        .add(names.isEmpty() ? "None is registered." : NameSuggestions.formatChoices(names))
        .add(extensionPoint.hint);
    for (PluginStatus failure : getFailures(extensionPoint.type)) {
      message.add(
          "("
              + failure.name()
              + " from "
              + failure.source()
              + " is unusable: "
              + failure.cause()
              + ")");
    }
    return message.toString().strip();
  }
}
