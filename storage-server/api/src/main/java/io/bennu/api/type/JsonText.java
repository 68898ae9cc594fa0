package io.bennu.api.type;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.TypeKind.Category;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks JSON documents, and writes and reads arrays as JSON. */
public final class JsonText {
  private static final JsonFactory JSON = JsonFactory.builder()
      .streamReadConstraints(StreamReadConstraints.builder()
          .maxStringLength(DataType.MAX_VALUE_BYTES)
          .build())
      .build();

  /** Phoenix prints the text in an array between single quotes. */
  private static final JsonFactory ARRAYS = JSON.rebuild()
      .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
      .build();

  private JsonText() {}

  /** Makes parsers that take every valid value of the JSON type. */
  public static JsonFactory factory() {
    return JSON.copy();
  }

  /** Refuses text that is not exactly one JSON value. */
  static void check(String text) {
    try (JsonParser json = JSON.createParser(text)) {
      boolean hasValue = json.nextToken() != null;
      if (!hasValue || json.skipChildren().nextToken() != null) {
        throw SqlError.BAD_JSON.with(Values.toSql(text) + " is not one JSON value.");
      }
    } catch (IOException e) {
      throw invalid(text, e);
    }
  }

  static boolean isValid(String text) {
    try {
      check(text);
      return true;
    } catch (BennuException e) {
      return false;
    }
  }

  public static BennuException invalid(String text, IOException cause) {
    if (cause instanceof StreamConstraintsException) {
      return SqlError.LIMIT_EXCEEDED.with(
          Values.toSql(text) + " is JSON of more than 1000 levels, or has a number of more than"
              + " 1000 characters or a name of more than 50000. Simplify it, or keep it as VARCHAR.",
          cause);
    }
    String place = cause instanceof JsonProcessingException known && known.getLocation() != null
        ? " near character " + Math.max(1, known.getLocation().getCharOffset() + 1)
        : "";
    return SqlError.BAD_JSON.with(Values.toSql(text) + " is not valid JSON" + place + ".", cause);
  }

  static String ofArray(List<?> elements, Function<Object, String> elementText) {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    for (Object element : elements) {
      if (element == null) {
        text.add("null");
      } else if (element instanceof Double number
          ? Double.isFinite(number)
          : element instanceof Number || element instanceof Boolean) {
        text.add(elementText.apply(element));
      } else {
        char[] escaped = JsonStringEncoder.getInstance().quoteAsString(elementText.apply(element));
        text.add('"' + new String(escaped) + '"');
      }
    }
    return text.toString();
  }

  /** The elements of text that {@link #ofArray} could have written, each as text or as bytes. */
  static List<@Nullable Object> toArray(DataType type, String text) {
    boolean binary = type.elementType().category() == Category.BINARY;
    List<@Nullable Object> elements = new ArrayList<>();
    try (JsonParser json = ARRAYS.createParser(text)) {
      if (json.nextToken() == JsonToken.START_ARRAY) {
        while (json.nextToken().isScalarValue()) {
          if (json.hasToken(JsonToken.VALUE_NULL)) {
            elements.add(null);
          } else {
            elements.add(binary ? HexFormat.of().parseHex(json.getText()) : json.getText());
          }
        }
        if (json.hasToken(JsonToken.END_ARRAY) && json.nextToken() == null) {
          return elements;
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      throw notAnArray(type, text);
    }
    throw notAnArray(type, text);
  }

  private static BennuException notAnArray(DataType type, String text) {
    return SqlError.BAD_ARRAY.with(Values.toSql(text) + " is not a valid " + type
        + ". Write it as a JSON array, such as [1, 2] or [\"a\", null].");
  }
}
