package org.ulmus.testkit;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;

/** Runs the tests of a contract, and collects the names of those that fail. */
final class ContractRunner {
  private ContractRunner() {}

  /** Skips the registration test, because the components of these tests are not registered. */
  static Set<String> findFailedTests(Object contract) {
    Set<String> failedNames = new TreeSet<>();
    for (Method testMethod : findTestMethods(contract.getClass())) {
      try {
        testMethod.invoke(contract);
      } catch (InvocationTargetException _) {
        failedNames.add(testMethod.getName());
      } catch (IllegalAccessException e) {
        throw new LinkageError(testMethod.getName(), e);
      }
    }
    return failedNames;
  }

  private static List<Method> findTestMethods(Class<?> contract) {
    return AnnotationSupport.findAnnotatedMethods(
            contract, Test.class, HierarchyTraversalMode.TOP_DOWN)
        .stream()
        .filter(testMethod -> testMethod.getDeclaringClass() != ComponentContract.class)
        .toList();
  }
}
