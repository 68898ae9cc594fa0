package io.bennu.conformance.history;

import java.util.ArrayList;
import java.util.List;

/** A listing of versions: those that it must have, and those that retention has let go. */
final class Bounds {
  private final List<String> required = new ArrayList<>();
  private final List<String> optional = new ArrayList<>();

  static Bounds exactly(List<String> rows) {
    Bounds bounds = new Bounds();
    bounds.required.addAll(rows);
    return bounds;
  }

  void add(String row, boolean isRequired) {
    (isRequired ? required : optional).add(row);
  }

  void check(List<String> rows) {
    List<String> rest = new ArrayList<>(rows);
    List<String> missing = new ArrayList<>(required);
    missing.removeIf(rest::remove);
    optional.forEach(rest::remove);
    if (!missing.isEmpty() || !rest.isEmpty()) {
      throw new AssertionError("Missing " + missing + " and unexpected " + rest + " in " + rows);
    }
  }
}
