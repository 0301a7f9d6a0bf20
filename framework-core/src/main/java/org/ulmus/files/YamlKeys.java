package org.ulmus.files;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.ulmus.input.InputException;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.CollectionNode;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Flattens YAML to dotted keys and raw text. YAML's implicit typing is disabled: it would parse 010
 * as 8 and the name "on" as true, and constructed objects have no line numbers.
 */
final class YamlKeys {
  private static final int MAX_CHARACTERS = 1 << 20;

  /** Maps a one-based line number to its source location. */
  private final IntFunction<SourceLocation> lineLocator;

  private final Map<String, LocatedValue> values = new LinkedHashMap<>();
  private final Set<String> seenKeys = new HashSet<>();

  private YamlKeys(IntFunction<SourceLocation> lineLocator) {
    this.lineLocator = lineLocator;
  }

  /** Reads a whole file. */
  static Map<String, LocatedValue> parseFile(Reader text, String name) {
    YamlKeys keys =
        new YamlKeys(line -> new SourceLocation(name + ":" + line, "", OptionalInt.of(line)));
    if (!(keys.compose(text, name) instanceof MappingNode root)) {
      throw new InputException(
          name
              + ": This is not a problem file. It needs the keys domain, unknowns, equations and"
              + " conditions.");
    }
    keys.addMapping("", root);
    return keys.values;
  }

  /**
   * Reads KEY=VALUE from the command line. Only a value in brackets or braces is parsed as YAML.
   */
  static Map<String, LocatedValue> parseOverride(String setting) {
    String[] parts = setting.split("=", 2);
    if (parts.length < 2 || parts[0].isBlank()) {
      throw new InputException(
          "--set " + setting + ": Write KEY=VALUE, as in --set tolerance=1e-8.");
    }
    SourceLocation option = new SourceLocation("--set " + parts[0], "", OptionalInt.empty());
    String key = ProblemKeys.canonicalize(parts[0].strip(), option);
    SourceLocation location = option.withKey(key);
    String text = parts[1].strip();
    YamlKeys keys = new YamlKeys(_ -> location);
    if (text.startsWith("[")
        || text.startsWith("{")
        || ProblemKeys.isSection(key)
        || key.equals(ProblemKeys.DATA)) {
      Node node = keys.compose(new StringReader(text), location.label());
      if (node == null) {
        throw location.createError("The value is missing.");
      }
      keys.addValue(key, node, location);
    } else {
      keys.values.put(key, LocatedValue.ofScalar(location, text));
    }
    return keys.values;
  }

  private @Nullable Node compose(Reader text, String name) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(MAX_CHARACTERS);
    // Accepting all tags is safe: no object is constructed, and requireUntagged rejects them.
    options.setTagInspector(_ -> true);
    Resolver stringOnlyResolver =
        new Resolver() {
          @Override
          protected void addImplicitResolvers() {}
        };
    try {
      return new Composer(
              new ParserImpl(new StreamReader(createNormalizingReader(text)), options),
              stringOnlyResolver,
              options)
          .getSingleNode();
    } catch (MarkedYAMLException e) {
      String problem = e.getProblem() + (e.getContext() == null ? "" : ", " + e.getContext());
      throw lineLocator
          .apply(e.getProblemMark().getLine() + 1)
          .annotate(
              new InputException(
                  "This is not valid YAML: "
                      + problem
                      + ". Indent with spaces, start a title or comment with '#', and quote a value"
                      + " that contains ': '.\n"
                      + e.getProblemMark().get_snippet(),
                  e));
    } catch (YAMLException e) {
      throw new InputException(
          name
              + ": "
              + (e.getCause() instanceof CharacterCodingException
                  ? "This is not UTF-8 text. Save it as UTF-8."
                  : "This cannot be read as a problem file, which is text of at most 1 MB: "
                      + e.getMessage()),
          e);
    }
  }

  /**
   * Enforces the size limit, and replaces no-break spaces, which are common in pasted text and are
   * not YAML white space.
   */
  private static Reader createNormalizingReader(Reader text) {
    return new FilterReader(text) {
      private long seen;

      @Override
      public int read(char[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        seen += Math.max(0, count);
        if (seen > MAX_CHARACTERS) {
          throw new YAMLException("the size limit is exceeded");
        }
        for (int i = offset; i < offset + count; i++) {
          buffer[i] = buffer[i] == '\u00a0' ? ' ' : buffer[i];
        }
        return count;
      }
    };
  }

  private void addMapping(String prefix, MappingNode mapping) {
    String parentKey = prefix.isEmpty() ? "" : prefix.substring(0, prefix.length() - 1);
    requireUntagged(mapping, parentKey);
    for (NodeTuple entry : mapping.getValue()) {
      LocatedValue name = readScalar(entry.getKeyNode(), mapping, parentKey);
      String key = ProblemKeys.canonicalize(prefix + name.text(), name.location());
      if (entry.getValueNode() instanceof ScalarNode) {
        readScalar(entry.getValueNode(), mapping, key);
      }
      SourceLocation location = name.location().withKey(key);
      if (!seenKeys.add(key)) {
        throw location.createError(
            "The key '" + key + "' is given twice. Remove one, or merge them.");
      }
      addValue(key, entry.getValueNode(), location);
    }
  }

  private void addValue(String key, Node node, SourceLocation location) {
    requireUntagged(node, key);
    if (key.equals(ProblemKeys.DATA)) {
      addData(node instanceof SequenceNode list ? list.getValue() : List.of(node));
    } else if (key.startsWith(ProblemKeys.DATA + ".")
        && key.endsWith(".noise")
        && node instanceof MappingNode byUnknown) {
      addMapping(key + ".", byUnknown);
    } else if (ProblemKeys.isSection(key)) {
      if (node instanceof MappingNode mapping) {
        addMapping(key + ".", mapping);
      } else if (!(node instanceof ScalarNode scalar && scalar.getValue().isEmpty())) {
        throw location.createError(
            key
                + " must contain NAME: VALUE pairs, with a space after each colon and no '-' before"
                + " them.");
      }
    } else if (node instanceof SequenceNode list) {
      values.put(
          key,
          new LocatedValue(
              location,
              "",
              Optional.of(
                  list.getValue().stream().map(item -> readScalar(item, list, key)).toList())));
    } else {
      values.put(key, readScalar(node, null, key));
    }
  }

  /** Adds the entries of {@code data}, each of which is a mapping or a file name. */
  private void addData(List<Node> entries) {
    for (int i = 0; i < entries.size(); i++) {
      String prefix = ProblemKeys.DATA + "." + (i + 1) + ".";
      if (entries.get(i) instanceof MappingNode mapping) {
        addMapping(prefix, mapping);
      } else {
        LocatedValue file = readScalar(entries.get(i), null, prefix + "file");
        if (!file.text().isEmpty()) {
          values.put(prefix + "file", file);
        }
      }
    }
  }

  private LocatedValue readScalar(Node node, @Nullable CollectionNode<?> parent, String key) {
    requireUntagged(node, key);
    if (!(node instanceof ScalarNode scalar)) {
      throw getLocation(node, key)
          .createError(
              "Expected a single value here. If it contains ': ' or starts with a bracket, quote"
                  + " it.");
    }
    String text = scalar.getValue().strip();
    boolean inFlow = parent != null && parent.getFlowStyle() == FlowStyle.FLOW;
    if (inFlow
        && scalar.isPlain()
        && text.chars().filter(c -> c == '(').count()
            > text.chars().filter(c -> c == ')').count()) {
      throw getLocation(node, key)
          .createError(
              "'"
                  + text
                  + "' has an unclosed parenthesis. Inside {...} or [...] YAML splits a value at"
                  + " each comma: quote it, or put it on a line of its own.");
    }
    return LocatedValue.ofScalar(getLocation(node, key), text);
  }

  private void requireUntagged(Node node, String key) {
    if (!List.of(Tag.STR, Tag.SEQ, Tag.MAP).contains(node.getTag())) {
      throw getLocation(node, key)
          .createError(
              "A problem file holds data only, with no YAML tags. Remove " + node.getTag() + ".");
    }
  }

  private SourceLocation getLocation(Node node, String key) {
    return lineLocator.apply(node.getStartMark().getLine() + 1).withKey(key);
  }
}
