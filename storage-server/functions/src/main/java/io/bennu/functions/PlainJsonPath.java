package io.bennu.functions;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A JSON path of names and indexes alone, as most are. Following it needs no general machinery. */
record PlainJsonPath(List<Object> steps) {
  private static final Pattern STEP = Pattern.compile("\\G(?:\\.(\\w+)|\\[(\\d{1,9})])");

  /** Null for any other path. */
  static @Nullable PlainJsonPath parse(String path) {
    if (!path.startsWith("$")) {
      return null;
    }
    List<Object> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path.substring(1));
    int length = 1;
    while (step.find()) {
      steps.add(step.group(1) != null ? step.group(1) : Integer.valueOf(step.group(2)));
      length += step.group().length();
    }
    return length == path.length() ? new PlainJsonPath(steps) : null;
  }

  /**
   * The text of the scalar at the path, or null. It reads all of the UTF-8, and throws
   * {@link ArithmeticException} unless that is a valid object or array.
   */
  @Nullable
  String scalarIn(JsonFactory parsers, byte[] text, int from, int to) {
    // A parser would take other starts for the marks of an encoding.
    if (to - from < 2 || (text[from] != '{' && text[from] != '[') || text[from + 1] == 0) {
      throw new ArithmeticException("not a plain document");
    }
    try (JsonParser json = parsers.createParser(text, from, to - from)) {
      json.nextToken();
      String found = scalarIn(json, 0);
      if (json.nextToken() != null) {
        throw new ArithmeticException("more than one document");
      }
      return found;
    } catch (IOException | NumberFormatException e) {
      throw (ArithmeticException) new ArithmeticException("not JSON").initCause(e);
    }
  }

  /** Reads to the end of the value at hand. Of members with one name, the last counts. */
  private @Nullable String scalarIn(JsonParser json, int step) throws IOException {
    JsonToken token = json.currentToken();
    if (step == steps.size() || !token.isStructStart()) {
      json.skipChildren();
      return step < steps.size()
          ? null
          : switch (token) {
            case VALUE_NUMBER_INT -> json.getNumberValue().toString();
            case VALUE_NUMBER_FLOAT -> json.getDecimalValue().toString();
            case VALUE_STRING, VALUE_TRUE, VALUE_FALSE -> json.getText();
            default -> null;
          };
    }
    String found = null;
    for (int index = 0; !json.nextToken().isStructEnd(); index++) {
      Object place = index;
      if (token == JsonToken.START_OBJECT) {
        place = json.currentName();
        json.nextToken();
      }
      if (place.equals(steps.get(step))) {
        found = scalarIn(json, step + 1);
      } else {
        json.skipChildren();
      }
    }
    return found;
  }

  /** The one value at the path, or none. */
  List<JsonNode> find(JsonNode document) {
    JsonNode node = document;
    for (Object step : steps) {
      node = step instanceof String name ? node.path(name) : node.path((Integer) step);
    }
    return node.isMissingNode() ? List.of() : List.of(node);
  }
}
