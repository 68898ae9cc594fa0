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
import com.jayway.jsonpath.spi.json.JacksonJsonNodeJsonProvider;
import com.jayway.jsonpath.spi.mapper.JacksonMappingProvider;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.JsonText;
import io.bennu.api.type.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
    Library.addInternal("JSON_KIND", TEXT)
        .returns(DataType.VARCHAR, a -> Documents.kind(a.text(0)));
  }

  /** Apart, so that the libraries are loaded only when they are used. */
  private static final class Documents {
    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonText.factory())
        .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
        .build();
    private static final ObjectReader READER = MAPPER.readerFor(JsonNode.class);
    private static final Configuration PATHS = Configuration.builder()
        .jsonProvider(new JacksonJsonNodeJsonProvider(MAPPER) {
          /** The superclass gives null past the end, which would count as a match. */
          @Override
          public Object getArrayIndex(Object array, int index) {
            return super.getArrayIndex(array, Objects.checkIndex(index, length(array)));
          }
        })
        .mappingProvider(new JacksonMappingProvider(MAPPER))
        .build();
    private static final Configuration ADDING = PATHS.addOptions(Option.DEFAULT_PATH_LEAF_TO_NULL);

    private record Path(JsonPath general, @Nullable PlainJsonPath plain) {}

    static List<JsonNode> find(Arguments a) {
      Path compiled = path(a);
      JsonNode document = parse(a.text(0));
      if (compiled.plain != null) {
        return compiled.plain.find(document);
      }
      JsonPath path = compiled.general;
      try {
        Object result = path.read(document, PATHS);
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
    static String kind(String text) {
      try {
        JsonNode node = READER.readValue(text);
        return node.isContainerNode() ? node.getNodeType().name() : "SCALAR";
      } catch (JsonProcessingException e) {
        return "NONE";
      }
    }

    /** An object or an array. A path that can match many values gives an array of them. */
    static @Nullable String query(Arguments a) {
      List<JsonNode> found = find(a);
      if (!path(a).general.isDefinite()) {
        return write(MAPPER.createArrayNode().addAll(found));
      }
      return found.isEmpty() || !found.get(0).isContainerNode() ? null : write(found.get(0));
    }

    /** A missing member is added, unless what would hold it is missing too. */
    static String modify(Arguments a) {
      JsonPath path = path(a).general;
      JsonNode document = parse(a.text(0));
      JsonNode value = parse(a.text(2));
      try {
        path.set(document, value, ADDING);
        return write(document);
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
        if (path.contains("=~")) {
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

    private static JsonNode parse(String text) {
      try {
        return READER.readValue(text);
      } catch (JsonProcessingException e) {
        throw JsonText.invalid(text, e);
      }
    }

    private static String write(JsonNode node) {
      try {
        return MAPPER.writer(new Spaced()).writeValueAsString(node);
      } catch (JsonProcessingException e) {
        throw SqlError.LIMIT_EXCEEDED.with("The JSON would be nested too deeply.", e);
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
