package org.ulmus.forms;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.ulmus.expr.Expr;

/** Forms that are imposed at the same points, and are therefore evaluated together. Thread-safe. */
public final class FormGroup {
  public final List<Form> forms;

  /** Every unknown, and then the derivatives that the forms use. */
  public final List<Expr> fields;

  public final List<Derivative> derivatives;

  /** The distinct spatial parts of {@code derivatives}, starting with the zeroth derivative. */
  public final List<List<String>> spatialDerivatives;

  final boolean linear;

  public final List<String> unknowns;
  public final List<Expr> parameters;

  /** The coefficients and sources that are not constants. */
  public final List<Expr> varyingFunctions = new ArrayList<>();

  private final List<Expr> varyingSymbols = new ArrayList<>();
  public final List<Expr> rowWeights = new ArrayList<>();

  /**
   * Each form's coefficients, with a symbol for each non-constant one. Groups with equal operators
   * share a kernel.
   */
  public final List<Map<Expr, Expr>> operators = new ArrayList<>();

  /** The indices of the unknowns in each form. In a large system, these lists are sparse. */
  public final List<List<Integer>> unknownIndices = new ArrayList<>();

  public FormGroup(List<Form> forms, List<String> unknowns, List<Expr> parameters) {
    this.forms = forms;
    this.parameters = parameters;
    this.unknowns = unknowns;
    Set<Expr> usedFields = new LinkedHashSet<>(unknowns.stream().map(Expr::unknown).toList());
    for (Form form : forms) {
      usedFields.addAll(form.coefficients.keySet());
      Map<Expr, Expr> operator = new LinkedHashMap<>();
      form.coefficients.forEach(
          (field, coefficient) -> operator.put(field, getOrCreateSymbol(coefficient)));
      operators.add(operator);
      unknownIndices.add(
          operator.keySet().stream()
              .map(field -> unknowns.indexOf(field.name()))
              .distinct()
              .sorted()
              .toList());
      getOrCreateSymbol(form.source);
      form.sensitivities.values().forEach(this::getOrCreateSymbol);
      rowWeights.add(Expr.variable("$row" + rowWeights.size()));
    }
    fields = List.copyOf(usedFields);
    derivatives = Derivative.of(fields, unknowns);
    spatialDerivatives = derivatives.stream().map(Derivative::getSpatialAxes).distinct().toList();
    linear = forms.stream().allMatch(form -> form.linear);
  }

  private Expr getOrCreateSymbol(Expr function) {
    if (function.isConstant()) {
      return function;
    }
    if (!varyingFunctions.contains(function)) {
      varyingSymbols.add(Expr.variable("$known" + varyingFunctions.size()));
      varyingFunctions.add(function);
    }
    return varyingSymbols.get(varyingFunctions.indexOf(function));
  }
}
