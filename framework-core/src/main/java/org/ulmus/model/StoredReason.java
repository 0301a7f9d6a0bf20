package org.ulmus.model;

import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.ulmus.io.Json;

/**
 * Converts a termination reason to and from {@code reason_details}: its type and its components, in
 * snake case. Saved models hold these names, so the records of a release must not be renamed.
 */
final class StoredReason {
  private static final String TYPE = "type";

  private StoredReason() {}

  static String getTypeName(Class<?> type) {
    return toSnakeCase(type.getSimpleName());
  }

  private static String toSnakeCase(String name) {
    return name.replaceAll("(?<=.)(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }

  static Map<String, Object> write(TerminationReason reason) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put(TYPE, getTypeName(reason.getClass()));
    try {
      for (RecordComponent component : reason.getClass().getRecordComponents()) {
        Object value = component.getAccessor().invoke(reason);
        details.put(
            toSnakeCase(component.getName()),
            value instanceof Enum<?> constant ? constant.name().toLowerCase(Locale.ROOT) : value);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot read " + reason.getClass(), e);
    }
    return details;
  }

  /** Returns {@code Unrecorded} if the details are absent, or have a type of a later release. */
  static TerminationReason read(Json details, Status status) {
    String typeName = details.getKeys().contains(TYPE) ? details.get(TYPE).asString() : "";
    for (Class<?> type : TerminationReason.class.getDeclaredClasses()) {
      if (type.isRecord() && getTypeName(type).equals(typeName)) {
        return instantiate(type, details);
      }
    }
    return new TerminationReason.Unrecorded(status);
  }

  private static TerminationReason instantiate(Class<?> type, Json details) {
    Object[] arguments =
        Arrays.stream(type.getRecordComponents())
            .map(component ->
                readValue(details.get(toSnakeCase(component.getName())), component.getType()))
            .toArray();
    try {
      return (TerminationReason) type.getConstructors()[0].newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot instantiate " + type, e);
    }
  }

  private static Object readValue(Json value, Class<?> type) {
    if (type.isEnum()) {
      return Arrays.stream(type.getEnumConstants())
          .filter(constant -> constant.toString().equalsIgnoreCase(value.asString()))
          .findFirst()
          .orElseThrow(
              () -> new IllegalArgumentException("unknown constant '" + value.asString() + "'"));
    }
    return switch (type.getSimpleName()) {
      case "double" -> value.asOptionalDouble().orElse(Double.NaN);
      case "int" -> value.asInt();
      case "List" -> value.asList(Json::asString);
      case "Map" -> {
        Map<String, Double> point = new LinkedHashMap<>();
        value.getKeys().forEach(name -> point.put(name, value.get(name).asDouble()));
        yield point;
      }
      default -> value.asString();
    };
  }
}
