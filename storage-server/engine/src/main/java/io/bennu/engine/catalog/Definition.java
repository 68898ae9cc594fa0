package io.bennu.engine.catalog;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaCodec;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every schema that a table has had, and whether it was dropped. Immutable. */
public final class Definition {
  /** A schema and the commit that made it. */
  public record Version(TableSchema schema, long commit) {
    static Version read(ByteReader in) {
      return new Version(SchemaCodec.read(in), in.getLong());
    }

    byte[] toBytes() {
      ByteWriter out = new ByteWriter(256);
      SchemaCodec.write(schema, out);
      out.putLong(commit);
      return out.toArray();
    }
  }

  /**
   * When a table was dropped.
   *
   * @param purged whether its history has run out and its rows are gone
   */
  public record Drop(long timestamp, long commit, boolean purged) {
    static Drop read(ByteReader in) {
      return new Drop(in.getLong(), in.getLong(), in.getBoolean());
    }

    byte[] toBytes() {
      ByteWriter out = new ByteWriter(32);
      out.putLong(timestamp);
      out.putLong(commit);
      out.putBoolean(purged);
      return out.toArray();
    }
  }

  private final List<Version> versions;
  private final @Nullable Drop drop;
  private final TableSchema current;
  private final @Nullable Column[] currentById;
  private final List<Column> required;

  Definition(List<Version> versions, @Nullable Drop drop) {
    this.versions = versions;
    this.drop = drop;
    this.current = versions.get(versions.size() - 1).schema();
    this.currentById = new Column[current.nextColumnId()];
    current.columns().forEach(column -> currentById[column.id()] = column);
    this.required = current.columns().stream()
        .filter(column -> !column.isKey() && !column.nullable() && column.defaultValue() == null)
        .toList();
  }

  Definition with(Version next) {
    return new Definition(Stream.concat(versions.stream(), Stream.of(next)).toList(), drop);
  }

  Definition with(Drop dropped) {
    return new Definition(versions, dropped);
  }

  /** Oldest first. */
  public List<Version> versions() {
    return versions;
  }

  public @Nullable Drop drop() {
    return drop;
  }

  public TableSchema current() {
    return current;
  }

  /** Null if today's schema has no such column. */
  public @Nullable Column column(int id) {
    return id >= 0 && id < currentById.length ? currentById[id] : null;
  }

  /** The column with this id, even if it was dropped. */
  public Column anyColumn(int id) {
    Column column = column(id);
    return column != null
        ? column
        : versions.stream()
            .flatMap(version -> version.schema().column(id).stream())
            .findFirst()
            .orElseThrow();
  }

  /** The columns outside the key that the upsert which creates a row must set. */
  public List<Column> required() {
    return required;
  }

  /** The schema that a read with this bound uses. Before the table was made, that is its first. */
  public TableSchema asOf(long before) {
    int index = versions.size() - 1;
    while (index > 0 && versions.get(index).schema().timestamp() >= before) {
      index--;
    }
    return versions.get(index).schema();
  }

  boolean createdBefore(long before) {
    return versions.get(0).schema().timestamp() < before;
  }

  boolean droppedBefore(long before) {
    return drop != null && drop.timestamp() < before;
  }

  long lastCommit() {
    return drop != null ? drop.commit() : versions.get(versions.size() - 1).commit();
  }
}
