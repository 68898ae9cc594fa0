package io.bennu.cells;

import org.jspecify.annotations.Nullable;

/** Some row keys, or some qualifiers. */
public sealed interface Span {
  Span ALL = new Range(null, null);

  record One(Bytes key) implements Span {}

  record Prefix(Bytes prefix) implements Span {}

  /** From {@code start}, inclusive, to {@code end}, exclusive. Null leaves a side open. */
  record Range(@Nullable Bytes start, @Nullable Bytes end) implements Span {}

  static Span range(@Nullable String start, @Nullable String end) {
    return new Range(start == null ? null : Bytes.of(start), end == null ? null : Bytes.of(end));
  }
}
