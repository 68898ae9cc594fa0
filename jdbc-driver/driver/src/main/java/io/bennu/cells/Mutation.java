package io.bennu.cells;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;

/** Edits to one row, applied in order and together. Each method adds one, and returns this. */
public final class Mutation {
  /** What an edit does. */
  public enum Kind {
    PUT,
    DELETE_VERSION,
    DELETE_COLUMN,
    DELETE_FAMILY,
    DELETE_ROW
  }

  /** What its kind does not need is empty. */
  public record Edit(
      Kind kind, String family, Bytes qualifier, OptionalLong timestamp, Bytes value) {}

  private static final Bytes NONE = Bytes.of("");

  private final Bytes row;
  private final List<Edit> edits = new ArrayList<>();

  private Mutation(Bytes row) {
    this.row = row;
  }

  public static Mutation of(Bytes row) {
    return new Mutation(row);
  }

  public static Mutation of(String row) {
    return of(Bytes.of(row));
  }

  /** Sets a cell at the database's clock. */
  public Mutation put(String family, Bytes qualifier, Bytes value) {
    return add(Kind.PUT, family, qualifier, OptionalLong.empty(), value);
  }

  public Mutation put(String family, String qualifier, String value) {
    return put(family, Bytes.of(qualifier), Bytes.of(value));
  }

  /** Sets a cell at any timestamp from 0 up. It replaces a version of that time. */
  public Mutation put(String family, Bytes qualifier, long timestamp, Bytes value) {
    return add(Kind.PUT, family, qualifier, OptionalLong.of(timestamp), value);
  }

  public Mutation put(String family, String qualifier, long timestamp, String value) {
    return put(family, Bytes.of(qualifier), timestamp, Bytes.of(value));
  }

  /** The version beneath it then shows, if one is kept. */
  public Mutation deleteVersion(String family, Bytes qualifier, long timestamp) {
    return add(Kind.DELETE_VERSION, family, qualifier, OptionalLong.of(timestamp), NONE);
  }

  public Mutation deleteVersion(String family, String qualifier, long timestamp) {
    return deleteVersion(family, Bytes.of(qualifier), timestamp);
  }

  public Mutation deleteColumn(String family, Bytes qualifier) {
    return add(Kind.DELETE_COLUMN, family, qualifier, OptionalLong.empty(), NONE);
  }

  public Mutation deleteColumn(String family, String qualifier) {
    return deleteColumn(family, Bytes.of(qualifier));
  }

  public Mutation deleteFamily(String family) {
    return add(Kind.DELETE_FAMILY, family, NONE, OptionalLong.empty(), NONE);
  }

  public Mutation deleteRow() {
    return add(Kind.DELETE_ROW, "", NONE, OptionalLong.empty(), NONE);
  }

  private Mutation add(Kind kind, String family, Bytes qualifier, OptionalLong time, Bytes value) {
    edits.add(new Edit(kind, family, qualifier, time, value));
    return this;
  }

  public Bytes row() {
    return row;
  }

  public List<Edit> edits() {
    return Collections.unmodifiableList(edits);
  }
}
