package org.ulmus.forms;

import java.util.Map;

/** A difference between the conditions that the equations' order requires and those given. */
public sealed interface ConditionMismatch {
  /** Counts the conditions on all planes normal to a coordinate. */
  record AlongAxis(String coordinate, int requiredCount, int givenCount)
      implements ConditionMismatch {}

  /** Counts the conditions at one boundary point, given by coordinate name. */
  record AtPoint(Map<String, Double> point, int requiredCount, int givenCount)
      implements ConditionMismatch {}
}
