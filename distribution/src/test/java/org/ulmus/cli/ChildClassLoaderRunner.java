package org.ulmus.cli;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * Runs an application in a child class loader, as an application server would, and prints the
 * threads that it leaks. The context class loader remains the parent, which cannot load Ulmus.
 */
final class ChildClassLoaderRunner {
  private ChildClassLoaderRunner() {}

  /** The arguments are the main class name, followed by the JAR paths. */
  public static void main(String[] arguments) throws Exception {
    URL[] jars = new URL[arguments.length - 1];
    for (int i = 0; i < jars.length; i++) {
      jars[i] = Path.of(arguments[i + 1]).toUri().toURL();
    }
    Set<Thread> initialThreads = Thread.getAllStackTraces().keySet();
    try (URLClassLoader childLoader = new URLClassLoader(jars)) {
      childLoader
          .loadClass(arguments[0])
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    }
    Set<Thread> startedThreads = new HashSet<>(Thread.getAllStackTraces().keySet());
    startedThreads.removeAll(initialThreads);
    for (Thread thread : startedThreads) {
      // An executor reports termination shortly before its last thread exits.
      thread.join(1000);
      if (thread.isAlive()) {
        System.out.println("leaked thread: " + thread.getName());
      }
    }
  }
}
