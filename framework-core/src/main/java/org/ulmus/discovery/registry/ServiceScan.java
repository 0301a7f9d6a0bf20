package org.ulmus.discovery.registry;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.zip.ZipFile;
import org.ulmus.discovery.PluginStatus;
import org.ulmus.input.InputException;
import org.ulmus.spi.Component;

/**
 * A {@link ServiceLoader} scan of every extension point, which records failures instead of
 * throwing.
 */
final class ServiceScan {
  /**
   * The retry limit for failures that involve no provider class. A failure to list resources would
   * otherwise repeat indefinitely.
   */
  private static final int MAX_FAILURES_WITHOUT_PROGRESS = 20;

  final List<RegisteredComponent> registered = new ArrayList<>();
  final List<PluginStatus> failures = new ArrayList<>();
  private final ClassLoader loader;

  ServiceScan(ClassLoader loader) {
    this.loader = loader;
    for (ExtensionPoint extensionPoint : ExtensionPoint.values()) {
      loadProviders(extensionPoint);
    }
  }

  private void loadProviders(ExtensionPoint extensionPoint) {
    TrackingClassLoader trackingLoader = new TrackingClassLoader(loader);
    Iterator<? extends Component> providers =
        ServiceLoader.load(extensionPoint.type, trackingLoader).iterator();
    for (int failuresWithoutProgress = 0;
        failuresWithoutProgress < MAX_FAILURES_WITHOUT_PROGRESS; ) {
      trackingLoader.lastRequested = "";
      try {
        if (!providers.hasNext()) {
          return;
        }
        Component component = providers.next();
        for (String source : findClassSources(component.getClass().getName())) {
          registered.add(RegisteredComponent.of(extensionPoint, component, source));
        }
      } catch (ServiceConfigurationError | LinkageError | RuntimeException | IOException e) {
        PluginStatus failure = createFailureStatus(extensionPoint, trackingLoader.lastRequested, e);
        if (!failures.contains(failure)) {
          failures.add(failure);
        }
        failuresWithoutProgress += trackingLoader.lastRequested.isEmpty() ? 1 : 0;
      }
    }
  }

  /**
   * Returns every JAR or directory that contains the class. {@link ServiceLoader} silently ignores
   * all but the first.
   */
  private Set<String> findClassSources(String className) throws IOException {
    String resource = className.replace('.', '/') + ".class";
    Set<String> sources = new LinkedHashSet<>();
    for (URL url : Collections.list(loader.getResources(resource))) {
      sources.add(getClassPathEntry(url, resource));
    }
    return sources.isEmpty() ? Set.of(className) : sources;
  }

  private PluginStatus createFailureStatus(
      ExtensionPoint extensionPoint, String className, Throwable thrown) {
    Throwable rootCause = thrown;
    for (int depth = 0; depth < 10 && rootCause.getCause() != null; depth++) {
      rootCause = rootCause.getCause();
    }
    String hint =
        rootCause instanceof UnsupportedClassVersionError
            ? "Run a newer Java, or get a build of the plugin for this one."
            : rootCause instanceof ClassNotFoundException
                    || rootCause instanceof NoClassDefFoundError
                ? "Put the JAR that contains the missing class in the same directory, or remove the"
                    + " plugin."
                : "Update the plugin, or remove it.";
    String cause =
        rootCause instanceof InputException
            ? String.valueOf(rootCause.getMessage())
            : rootCause.toString();
    return new PluginStatus(
        extensionPoint.label,
        className.isEmpty() ? "?" : className,
        findServiceFileSource(extensionPoint, className),
        cause,
        hint);
  }

  /** Returns the JAR whose service file lists the class. */
  private String findServiceFileSource(ExtensionPoint extensionPoint, String className) {
    String resource = "META-INF/services/" + extensionPoint.type.getName();
    try {
      for (URL url : Collections.list(loader.getResources(resource))) {
        try (InputStream in = url.openStream()) {
          List<String> tokens =
              List.of(new String(in.readAllBytes(), StandardCharsets.UTF_8).split("[\\s#]+", -1));
          if (!className.isEmpty() && tokens.contains(className)) {
            return getClassPathEntry(url, resource);
          }
        }
      }
      return "unknown";
    } catch (IOException e) {
      return "unknown: " + e.getMessage();
    }
  }

  private static String getClassPathEntry(URL url, String resource) {
    String text = URLDecoder.decode(url.toString().replace("+", "%2B"), StandardCharsets.UTF_8);
    int start =
        text.startsWith("jar:file:")
            ? "jar:file:".length()
            : text.startsWith("file:") ? "file:".length() : 0;
    int end =
        text.endsWith("!/" + resource)
            ? text.length() - resource.length() - 2
            : text.endsWith("/" + resource) ? text.length() - resource.length() - 1 : text.length();
    return text.substring(start, end);
  }

  /** Returns the JARs on the class path that the JVM skips because it cannot open them. */
  List<PluginStatus> findUnreadableJars() {
    List<PluginStatus> unreadable = new ArrayList<>();
    if (loader.equals(ClassLoader.getSystemClassLoader())) {
      for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator, -1)) {
        if (entry.endsWith(".jar") && new File(entry).exists()) {
          try {
            new ZipFile(entry).close();
          } catch (IOException e) {
            unreadable.add(
                new PluginStatus(
                    "jar",
                    new File(entry).getName(),
                    entry,
                    "It cannot be read: " + e.getMessage() + ".",
                    "Copy it again, or remove it."));
          }
        }
      }
    }
    return unreadable;
  }

  /**
   * Records the last requested class, because a {@link LinkageError} does not identify the
   * provider.
   */
  private static final class TrackingClassLoader extends ClassLoader {
    String lastRequested = "";

    TrackingClassLoader(ClassLoader parent) {
      super(parent);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      lastRequested = name;
      return super.loadClass(name, resolve);
    }
  }
}
