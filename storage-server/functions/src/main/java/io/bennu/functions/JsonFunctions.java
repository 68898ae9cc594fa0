package io.bennu.functions;

import static io.bennu.functions.Parameter.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.InvalidModificationException;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.Option;
import com.jayway.jsonpath.PathNotFoundException;
import com.jayway.jsonpath.spi.mapper.JacksonMappingProvider;
import com.jayway.jsonpath.spi.mapper.MappingProvider;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.JsonText;
import io.bennu.api.type.Values;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The functions on JSON, whose paths are Jayway's as in Phoenix. Calcite's own round decimals to
 * doubles.
 */
final class JsonFunctions {
  private JsonFunctions() {}

  static void define() {
    Library.add("JSON_VALUE", TEXT, TEXT)
        .onStored(a -> Documents.scalars(a))
        .returns(DataType.VARCHAR, a -> {
          List<JsonNode> found = Documents.find(a);
          return found.size() == 1
                  && found.get(0).isValueNode()
                  && !found.get(0).isNull()
              ? found.get(0).asText()
              : null;
        });
    Library.add("JSON_QUERY", TEXT, TEXT).returns(DataType.VARCHAR, a -> Documents.query(a));
    Library.add("JSON_EXISTS", TEXT, TEXT)
        .returns(DataType.BOOLEAN, a -> !Documents.find(a).isEmpty());
    Library.add("JSON_MODIFY", TEXT, TEXT, TEXT).returns(DataType.JSON, a -> Documents.modify(a));
    Library.addInternal("JSON_KIND", TEXT).returns(DataType.VARCHAR, a -> Documents.kind(a));
  }

  /** Apart, so that the libraries are loaded only when they are used. */
  private static final class Documents {
    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonText.factory())
        .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
        .build();
    private static final ObjectReader READER = MAPPER.readerFor(JsonNode.class);
    private static final MappingProvider MAPPING = new JacksonMappingProvider(MAPPER);

    /** A path's parts are compiled and followed by recursion. */
    private static final int LONGEST_PATH = 1_000;

    /** A shorter document takes too little memory to be worth measuring. */
    private static final int MEASURED_FROM = 16 << 10;

    private record Path(JsonPath general, @Nullable PlainJsonPath plain) {}

    private static Configuration.ConfigurationBuilder paths(Arguments a) {
      return Configuration.builder()
          .jsonProvider(new MeteredJson(MAPPER, a))
          .mappingProvider(MAPPING);
    }

    static List<JsonNode> find(Arguments a) {
      Path compiled = path(a);
      JsonNode document = parse(a, 0);
      if (compiled.plain != null) {
        return compiled.plain.find(document);
      }
      JsonPath path = compiled.general;
      try {
        Object result = path.read(document, paths(a).build());
        JsonNode node = result instanceof JsonNode known ? known : MAPPER.valueToTree(result);
        List<JsonNode> found = new ArrayList<>();
        (path.isDefinite() || !node.isArray() ? List.of(node) : node).forEach(found::add);
        return found;
      } catch (PathNotFoundException e) {
        return List.of();
      } catch (JsonPathException e) {
        throw badPath(a, e);
      }
    }

    /** JSON_VALUE without building the document, if the path is plain. */
    static StoredCode.@Nullable TextOfText scalars(Arguments a) {
      PlainJsonPath path = path(a).plain;
      return path == null
          ? null
          : (text, from, to, out) -> {
            String value = path.scalarIn(MAPPER.getFactory(), text, from, to);
            if (value != null) {
              byte[] bytes = value.getBytes(UTF_8);
              out.put(bytes, 0, bytes.length);
            }
            return value != null;
          };
    }

    /** OBJECT, ARRAY or SCALAR, or NONE for text that is not JSON. */
    static String kind(Arguments a) {
      try {
        JsonNode node = READER.readValue(measured(a, 0));
        return node.isContainerNode() ? node.getNodeType().name() : "SCALAR";
      } catch (JsonProcessingException e) {
        return "NONE";
      }
    }

    /** An object or an array. A path that can match many values gives an array of them. */
    static @Nullable String query(Arguments a) {
      List<JsonNode> found = find(a);
      if (!path(a).general.isDefinite()) {
        return write(a, MAPPER.createArrayNode().addAll(found));
      }
      return found.isEmpty() || !found.get(0).isContainerNode() ? null : write(a, found.get(0));
    }

    /** A missing member is added, unless what would hold it is missing too. */
    static String modify(Arguments a) {
      JsonPath path = path(a).general;
      JsonNode document = parse(a, 0);
      JsonNode value = parse(a, 2);
      try {
        path.set(
            document, value, paths(a).options(Option.DEFAULT_PATH_LEAF_TO_NULL).build());
        return write(a, document);
      } catch (PathNotFoundException | IndexOutOfBoundsException e) {
        return a.text(0);
      } catch (InvalidModificationException e) {
        return path.getPath().equals("$") ? a.text(2) : a.text(0);
      } catch (JsonPathException e) {
        throw badPath(a, e);
      }
    }

    private static Path path(Arguments a) {
      return a.prepared(1, 2, () -> {
        String path = a.text(1).strip().replaceFirst("^(lax|strict)\\s+", "");
        if (path.length() > LONGEST_PATH) {
          throw SqlError.LIMIT_EXCEEDED.with(
              "A JSON path has more than " + LONGEST_PATH + " characters. Follow it in steps.");
        } else if (path.contains("=~")) {
          throw SqlError.UNSUPPORTED.with(
              "A regular expression in a JSON path is not supported. Use REGEXP_LIKE on the value.");
        }
        try {
          return new Path(JsonPath.compile(path), PlainJsonPath.parse(path));
        } catch (JsonPathException | IllegalArgumentException | IndexOutOfBoundsException e) {
          throw badPath(a, e);
        }
      });
    }

    private static BennuException badPath(Arguments a, RuntimeException cause) {
      return SqlError.BAD_ARGUMENT.with(
          Values.toSql(a.value(1))
              + " is not a valid JSON path. Use one such as '$.items[0].name'.",
          cause);
    }

    /** The argument's text, once there is room for the tree that is made of it. */
    private static String measured(Arguments a, int index) {
      String text = a.text(index);
      if (text.length() >= MEASURED_FROM) {
        a.makeRoomForElements(
            (double) text.chars().filter(next -> ",[{".indexOf(next) >= 0).count());
      }
      return text;
    }

    private static JsonNode parse(Arguments a, int index) {
      String text = measured(a, index);
      try {
        return READER.readValue(text);
      } catch (JsonProcessingException e) {
        throw JsonText.invalid(text, e);
      }
    }

    /** One node can stand in many places, so the text may be far longer than the tree. */
    private static String write(Arguments a, JsonNode node) {
      StringWriter text = new StringWriter() {
        @Override
        public void write(char[] characters, int from, int count) {
          a.makeRoom((double) getBuffer().length() + count);
          super.write(characters, from, count);
        }
      };
      try {
        MAPPER.writer(new Spaced()).writeValue(text, node);
        return text.toString();
      } catch (IOException e) {
        throw e.getCause() instanceof BennuException refusal
            ? refusal
            : SqlError.LIMIT_EXCEEDED.with(
                "The JSON would have more than 1000 levels. Nest it less deeply.", e);
      }
    }
  }

  /** One line, with a space after each colon and comma, as Phoenix prints JSON. */
  private static final class Spaced extends MinimalPrettyPrinter {
    private static final long serialVersionUID = 1;

    @Override
    public void writeObjectFieldValueSeparator(JsonGenerator out) throws IOException {
      out.writeRaw(": ");
    }

    @Override
    public void writeObjectEntrySeparator(JsonGenerator out) throws IOException {
      out.writeRaw(", ");
    }

    @Override
    public void writeArrayValueSeparator(JsonGenerator out) throws IOException {
      out.writeRaw(", ");
    }
  }
}
