package io.bennu.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.ddl.Belongings;
import io.bennu.api.ddl.CompanionLayout;
import io.bennu.api.mapping.MappedTables;
import io.bennu.engine.commit.CommitClock;
import io.bennu.exec.expiry.Lifetimes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every schema that a table has had, and whether it was dropped. Immutable. */
public final class Definition {
  /**
   * A schema and the commit that made it.
   *
   * @param storage whether the table holds the entries of an index
   * @param owner null unless it is a companion
   * @param replaces the id of the table whose place it takes, by TRUNCATE or FLASHBACK; or 0
   * @param ends null unless it brings the table back
   */
  public record Version(
      TableSchema schema,
      long commit,
      boolean storage,
      @Nullable Owner owner,
      long replaces,
      @Nullable Absence ends) {}

  /** Since when a table that came back had been dropped. */
  public record Absence(long timestamp, long commit) {}

  /** The table, by id, and the family whose undeclared cells a companion holds. */
  public record Owner(long tableId, String family) {}

  /**
   * When a table was dropped.
   *
   * @param purged whether its history has run out and its rows are gone
   * @param belongings null if FLASHBACK is not to find it: it had no name, or made way for another
   */
  public record Drop(
      long timestamp, long commit, boolean purged, @Nullable Belongings belongings) {}

  private final List<Version> versions;

  private final List<Version> starts;
  private final long lastStartCommit;
  private final @Nullable Drop drop;
  private final TableSchema current;
  private final boolean storage;
  private final @Nullable Column[] currentById;
  private final List<Column> required;
  private final Lifetimes lifetimes;

  Definition(List<Version> versions, @Nullable Drop drop) {
    this.versions = versions;
    this.starts = Stream.concat(
            Stream.of(versions.get(0)), versions.stream().filter(version -> version.ends() != null))
        .toList();
    this.lastStartCommit = starts.get(starts.size() - 1).commit();
    this.drop = drop;
    this.current = versions.get(versions.size() - 1).schema();
    this.storage = versions.get(0).storage();
    this.currentById = new Column[current.nextColumnId()];
    current.columns().forEach(column -> currentById[column.id()] = column);
    this.required = current.columns().stream()
        .filter(column -> !column.isKey() && !column.nullable() && column.defaultValue() == null)
        .toList();
    this.lifetimes = versions.stream().anyMatch(version -> Lifetimes.areSetBy(version.schema))
        ? Lifetimes.of(
            versions.stream()
                .map(version -> new Lifetimes.Step(
                    version.schema, version.commit, CommitClock.millisOf(version.commit)))
                .toList(),
            owner() != null)
        : Lifetimes.NONE;
  }

  /** A dropped table comes back with it. */
  Definition with(Version next) {
    return new Definition(Stream.concat(versions.stream(), Stream.of(next)).toList(), null);
  }

  Definition with(Drop dropped) {
    return new Definition(versions, dropped);
  }

  /** That of a new {@link Table#companion} for a family, with each retention that it has had. */
  public Definition ofCompanion(String family, long id) {
    List<Version> steps = new ArrayList<>();
    TableSchema last = null;
    for (Version step : versions) {
      TableSchema schema = CompanionLayout.of(step.schema, family, id);
      if (!schema.equals(last)) {
        TableSchema numbered = new SchemaBuilder(schema)
            .version(steps.size() + 1)
            .timestamp(step.schema.timestamp())
            .build();
        steps.add(
            new Version(numbered, step.commit, false, new Owner(current.id(), family), 0, null));
      }
      last = schema;
    }
    return new Definition(List.copyOf(steps), null);
  }

  /** Oldest first. */
  public List<Version> versions() {
    return versions;
  }

  /** The first version, and each that brought the table back. Oldest first. */
  public List<Version> starts() {
    return starts;
  }

  public @Nullable Drop drop() {
    return drop;
  }

  public TableSchema current() {
    return current;
  }

  /** When its rows and cells expire. A TTL holds from its commit, whatever its DDL is dated. */
  public Lifetimes lifetimes() {
    return lifetimes;
  }

  /** Null if today's schema has no such column. */
  public @Nullable Column column(int id) {
    return id >= 0 && id < currentById.length ? currentById[id] : null;
  }

  /** The column with this id, even if it was dropped. */
  public Column anyColumn(int id) {
    return requireNonNull(findColumn(id));
  }

  /** Likewise, or null if the table never had it. */
  public @Nullable Column findColumn(int id) {
    Column column = column(id);
    return column != null
        ? column
        : versions.stream()
            .flatMap(version -> version.schema().column(id).stream())
            .findFirst()
            .orElse(null);
  }

  public Optional<TableSchema> version(int number) {
    int index = number - versions.get(0).schema().version();
    return index >= 0 && index < versions.size()
        ? Optional.of(versions.get(index).schema())
        : Optional.empty();
  }

  public Version lastVersion() {
    return versions.get(versions.size() - 1);
  }

  public boolean isStorage() {
    return storage;
  }

  /** Null unless the table is another's {@link Table#companion}. */
  public @Nullable Owner owner() {
    return versions.get(0).owner();
  }

  /** Whether it has a name of its own, being neither an index's storage nor a companion. */
  public boolean isNamed() {
    return !storage && owner() == null;
  }

  /** The columns outside the key that the upsert which creates a row must set. */
  public List<Column> required() {
    return required;
  }

  /** The schema that a read with this bound uses. Before the table was made, that is its first. */
  public TableSchema asOf(long before) {
    int index = versions.size() - 1;
    while (index > 0
        && versions.get(index).schema().timestamp() >= before
        && !MappedTables.isForeign(current())) {
      index--;
    }
    return versions.get(index).schema();
  }

  /** Whether a read with this bound finds the table in being, and under this name. */
  boolean isNamedAt(TableName name, long before) {
    return createdBefore(before) && !isDroppedAt(before) && asOf(before).name().equals(name);
  }

  boolean createdBefore(long before) {
    return versions.get(0).schema().timestamp() < before;
  }

  /** Whether a read with this bound finds the table dropped, for good or until it came back. */
  boolean isDroppedAt(long before) {
    Version next = startAtTime(before);
    return (drop != null && drop.timestamp() < before) || (next != null && next.ends() != null);
  }

  /** The version that made the table or brought it back, if a read of this commit is too early. */
  @Nullable
  Version startAtCommit(long commit) {
    for (int i = 0; commit < lastStartCommit && i < starts.size(); i++) {
      Version start = starts.get(i);
      if (commit < start.commit()) {
        return start.ends() == null || start.ends().commit() <= commit ? start : null;
      }
    }
    return null;
  }

  /** Likewise for a read with this bound. */
  @Nullable
  Version startAtTime(long before) {
    for (Version start : starts) {
      if (before <= start.schema().timestamp()) {
        return start.ends() == null || start.ends().timestamp() < before ? start : null;
      }
    }
    return null;
  }
}
