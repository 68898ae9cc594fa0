package io.bennu.parser;

import java.util.List;

/** The hints of one statement, from all of its hint comments. */
public record Hints(List<Hint> all) {
  public static final Hints NONE = new Hints(List.of());

  /** {@code INDEX(s.t i)} has the arguments {@code S.T} and {@code I}. */
  public record Hint(String name, List<String> arguments) {}

  public boolean has(String name) {
    return all.stream().anyMatch(hint -> hint.name().equals(name));
  }
}
