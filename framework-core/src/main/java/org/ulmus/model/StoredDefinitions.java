package org.ulmus.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.ulmus.expr.Expr;
import org.ulmus.expr.Op;
import org.ulmus.geometry.Box;
import org.ulmus.io.Json;
import org.ulmus.problem.Definitions;

/** Serializes {@link Definitions} in a model file, omitting those that use a Java function. */
final class StoredDefinitions {
  private StoredDefinitions() {}

  static Map<String, Object> write(Definitions definitions, Box domain) {
    List<Map<String, Expr>> sections =
        List.of(
            Map.of("", definitions.region()),
            definitions.shapes(),
            definitions.formulas(),
            definitions.equations(),
            definitions.exact());
    List<Expr> fields =
        Expr.nodes(sections.stream().flatMap(map -> map.values().stream()).toList()).stream()
            .filter(node -> node.op() == Op.UNKNOWN)
            .toList();
    List<Expr> leaves = Stream.concat(domain.normal().stream(), fields.stream()).toList();
    UnaryOperator<Map<String, ?>> writeSection =
        map -> {
          Map<String, Object> written = new LinkedHashMap<>();
          map.forEach((name, value) -> {
            if (value instanceof Expr formula && formula.find(Op.SAMPLED).isEmpty()) {
              written.put(name, StoredFormula.write(formula, domain.coordinates(), leaves));
            }
          });
          return written;
        };
    return new TreeMap<>(
        Map.of(
            "periodic",
            definitions.periodic(),
            "fields",
            fields.stream()
                .map(field ->
                    Stream.concat(Stream.of(field.name()), field.derivativeAxes().stream())
                        .toList())
                .toList(),
            "region",
            StoredFormula.write(definitions.region(), domain.coordinates(), leaves),
            "shapes",
            writeSection.apply(definitions.shapes()),
            "formulas",
            writeSection.apply(definitions.formulas()),
            "equations",
            writeSection.apply(definitions.equations()),
            "exact",
            writeSection.apply(definitions.exact())));
  }

  static Definitions read(Json stored, Box domain) {
    List<Expr> leaves = new ArrayList<>(domain.normal());
    for (List<String> tokens : stored.get("fields").asList(field -> field.asList(Json::asString))) {
      leaves.add(Expr.unknown(tokens.get(0)).diff(tokens.subList(1, tokens.size())));
    }
    Function<Json, Expr> readFormula =
        nodes -> StoredFormula.read(nodes, domain.coordinates()::get, leaves::get);
    Function<String, Map<String, Expr>> readSection =
        key -> {
          Map<String, Expr> formulas = new LinkedHashMap<>();
          stored
              .get(key)
              .getKeys()
              .forEach(name -> formulas.put(name, readFormula.apply(stored.get(key).get(name))));
          return formulas;
        };
    return new Definitions(
        stored.get("periodic").asList(Json::asString),
        readFormula.apply(stored.get("region")),
        readSection.apply("shapes"),
        readSection.apply("formulas"),
        readSection.apply("equations"),
        readSection.apply("exact"));
  }
}
