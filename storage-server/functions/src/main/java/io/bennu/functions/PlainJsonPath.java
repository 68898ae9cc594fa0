package io.bennu.functions;

import com.fasterxml.jackson.databind.JsonNode;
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

  /** The one value at the path, or none. */
  List<JsonNode> find(JsonNode document) {
    JsonNode node = document;
    for (Object step : steps) {
      node = step instanceof String name ? node.path(name) : node.path((Integer) step);
    }
    return node.isMissingNode() ? List.of() : List.of(node);
  }
}
