package io.bennu.cells;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a get or a scan reads. It starts as the newest version of every cell of some rows, and each
 * method returns a changed copy.
 *
 * @param rows in any order, and they may overlap
 * @param columns if there are any, a cell must be in one of them
 */
public record Read(
    List<Span> rows,
    boolean reversed,
    long rowLimit,
    List<Columns> columns,
    @Nullable String qualifierPattern,
    Versions time) {
  /** Some qualifiers of one family. */
  public record Columns(String family, Span qualifiers) {}

  /**
   * Of the table as of a time, each cell's newest {@code count} from {@code min} to {@code max}.
   */
  public record Versions(long asOf, long min, long max, int count) {}

  public static Read rows(Span... rows) {
    Versions newest = new Versions(Long.MAX_VALUE, 0, Long.MAX_VALUE, 1);
    return new Read(List.of(rows), false, Long.MAX_VALUE, List.of(), null, newest);
  }

  public static Read all() {
    return rows(Span.ALL);
  }

  public static Read row(Bytes key) {
    return rows(new Span.One(key));
  }

  public static Read row(String key) {
    return row(Bytes.of(key));
  }

  public static Read prefix(String prefix) {
    return rows(new Span.Prefix(Bytes.of(prefix)));
  }

  /** From {@code start}, inclusive, to {@code end}, exclusive. Null leaves a side open. */
  public static Read range(@Nullable String start, @Nullable String end) {
    return rows(Span.range(start, end));
  }

  /** The same rows, last first. Each row's cells keep their order. */
  public Read reverse() {
    return new Read(rows, true, rowLimit, columns, qualifierPattern, time);
  }

  /** At most this many rows. */
  public Read limit(long count) {
    return new Read(rows, reversed, count, columns, qualifierPattern, time);
  }

  /** Adds a family to what is read. */
  public Read family(String family) {
    return columns(family, Span.ALL);
  }

  /** Adds one column to what is read. */
  public Read column(String family, String qualifier) {
    return columns(family, new Span.One(Bytes.of(qualifier)));
  }

  /** Adds some of a family's columns to what is read. */
  public Read columns(String family, Span qualifiers) {
    List<Columns> more = Stream.concat(columns.stream(), Stream.of(new Columns(family, qualifiers)))
        .toList();
    return new Read(rows, reversed, rowLimit, more, qualifierPattern, time);
  }

  /** Only the qualifiers that, read as UTF-8, wholly match a {@link java.util.regex.Pattern}. */
  public Read qualifiers(String pattern) {
    return new Read(rows, reversed, rowLimit, columns, pattern, time);
  }

  /** The table as it was: only versions and deletes dated at or before the timestamp count. */
  public Read asOf(long timestamp) {
    return with(new Versions(timestamp, time.min, time.max, time.count));
  }

  /** Only the versions dated from one timestamp to another, both inclusive. */
  public Read between(long min, long max) {
    return with(new Versions(time.asOf, min, max, time.count));
  }

  /** Up to this many of each cell's newest versions. */
  public Read versions(int count) {
    return with(new Versions(time.asOf, time.min, time.max, count));
  }

  public Read allVersions() {
    return versions(Integer.MAX_VALUE);
  }

  private Read with(Versions versions) {
    return new Read(rows, reversed, rowLimit, columns, qualifierPattern, versions);
  }
}
