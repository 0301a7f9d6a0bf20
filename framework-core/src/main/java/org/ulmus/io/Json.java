package org.ulmus.io;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultPrettyPrinter;

/** A JSON value, on Jackson's streaming API: data binding would add 0.2 s to a cold start. */
public final class Json {
  private static final Json MISSING = new Json(Optional.empty());
  private static final JsonFactory FACTORY =
      JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  private final Object value;

  private Json(Object value) {
    this.value = value;
  }

  /** Writes maps, lists, arrays of doubles and scalars. An infinity or NaN becomes null. */
  public static String write(Object value) {
    StringWriter text = new StringWriter();
    ObjectWriteContext context =
        new ObjectWriteContext.Base() {
          @Override
          public PrettyPrinter getPrettyPrinter() {
            return new DefaultPrettyPrinter();
          }
        };
    try (JsonGenerator generator = FACTORY.createGenerator(context, text)) {
      write(value, generator);
    }
    return text.toString();
  }

  private static void write(Object value, JsonGenerator out) {
    if (value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        out.writeName(entry.getKey().toString());
        write(entry.getValue(), out);
      }
      out.writeEndObject();
    } else if (value instanceof List<?> list) {
      out.writeStartArray();
      for (Object element : list) {
        write(element, out);
      }
      out.writeEndArray();
    } else if (value instanceof double[] numbers) {
      write(Arrays.stream(numbers).boxed().toList(), out);
    } else if (value == null || (value instanceof Double number && !Double.isFinite(number))) {
      out.writeNull();
    } else if (value instanceof Number number) {
      out.writeNumber(number.toString());
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else {
      out.writeString((String) value);
    }
  }

  /** Reads one value. Malformed input throws the unchecked {@code JacksonException}. */
  public static Json read(byte[] utf8) {
    try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), utf8)) {
      parser.nextToken();
      return read(parser);
    }
  }

  private static Json read(JsonParser in) {
    if (in.hasToken(JsonToken.START_OBJECT)) {
      Map<String, Json> fields = new LinkedHashMap<>();
      for (String name = in.nextName(); name != null; name = in.nextName()) {
        in.nextToken();
        fields.put(name, read(in));
      }
      return new Json(fields);
    }
    if (in.hasToken(JsonToken.START_ARRAY)) {
      List<Json> elements = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        elements.add(read(in));
      }
      return new Json(elements);
    }
    if (!in.hasCurrentToken() || in.hasToken(JsonToken.VALUE_NULL)) {
      return MISSING;
    }
    return new Json(in.currentToken().isNumeric() ? (Object) in.getDoubleValue() : in.getString());
  }

  /** Returns a field of an object; one that is missing is like null. */
  public Json get(String key) {
    return value instanceof Map<?, ?> fields && fields.get(key) instanceof Json field
        ? field
        : MISSING;
  }

  /** Returns the keys of an object; anything else has none. */
  public List<String> getKeys() {
    return value instanceof Map<?, ?> fields
        ? fields.keySet().stream().map(Object::toString).toList()
        : List.of();
  }

  /** Returns the elements of an array, converted. */
  public <T> List<T> asList(Function<Json, T> converter) {
    List<?> elements = castValue(List.class);
    return elements.stream().map(element -> converter.apply((Json) element)).toList();
  }

  /** Returns a string. */
  public String asString() {
    return castValue(String.class);
  }

  /** Returns a number. */
  public double asDouble() {
    return castValue(Double.class);
  }

  /** Returns a number that is whole. */
  public int asInt() {
    return (int) asDouble();
  }

  /** Returns a number, or nothing for null. */
  public OptionalDouble asOptionalDouble() {
    return this == MISSING ? OptionalDouble.empty() : OptionalDouble.of(asDouble());
  }

  private <T> T castValue(Class<T> type) {
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException(
          "a JSON value is missing, or is not a " + type.getSimpleName());
    }
    return type.cast(value);
  }
}
