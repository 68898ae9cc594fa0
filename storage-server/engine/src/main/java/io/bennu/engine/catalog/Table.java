package io.bennu.engine.catalog;

import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.TemporalText;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Tablets;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table, or the storage of an index, from its creation until its rows are purged. It changes
 * under the commit lock.
 */
public final class Table {
  /** The table that TRUNCATE replaced by this one. */
  private final @Nullable Table predecessor;

  private final Map<String, List<Index>> tenantIndexes = new ConcurrentHashMap<>();
  private volatile List<Index> indexes = List.of();
  private volatile RowKeys rowKeys;
  private volatile Definition definition;
  private volatile Tablets tablets;

  Table(Definition definition, Tablets tablets, @Nullable Table predecessor) {
    this.rowKeys = new RowKeys(definition.current());
    this.definition = definition;
    this.tablets = tablets;
    this.predecessor = predecessor;
  }

  public long id() {
    return definition.current().id();
  }

  public TableName name() {
    return definition.current().name();
  }

  public RowKeys rowKeys() {
    return rowKeys;
  }

  public Definition definition() {
    return definition;
  }

  /** Keys keep their stored form, but the messages about them follow a rename. */
  void setDefinition(Definition next) {
    rowKeys = new RowKeys(next.current());
    definition = next;
  }

  /** The table that held the rows at this commit: an earlier one, if it was truncated since. */
  public Table atCommit(long commit) {
    Table table = this;
    while (table.predecessor != null && commit < table.definition.firstCommit()) {
      table = table.predecessor;
    }
    return table;
  }

  /** Likewise for a read with this bound. */
  Table atTime(long before) {
    Table table = this;
    while (table.predecessor != null && !table.definition.createdBefore(before)) {
      table = table.predecessor;
    }
    return table;
  }

  /** The global indexes, in any state, oldest first. The same list until they change. */
  public List<Index> indexes() {
    return indexes;
  }

  /** Likewise, the indexes that are this tenant's own. */
  public List<Index> indexes(String tenant) {
    return tenantIndexes.getOrDefault(tenant, List.of());
  }

  public boolean hasTenantIndexes() {
    return !tenantIndexes.isEmpty();
  }

  /** Adds an index, or replaces the one with its id. */
  void attach(Index index) {
    replace(index, Stream.of(index));
  }

  void detach(Index index) {
    replace(index, Stream.empty());
  }

  private void replace(Index old, Stream<Index> with) {
    String tenant = old.tenant();
    List<Index> next = Stream.concat(
            (tenant.isEmpty() ? indexes : indexes(tenant))
                .stream().filter(index -> index.id() != old.id()),
            with)
        .sorted(Comparator.comparingLong(Index::id))
        .toList();
    if (tenant.isEmpty()) {
      indexes = next;
    } else if (next.isEmpty()) {
      tenantIndexes.remove(tenant);
    } else {
      tenantIndexes.put(tenant, next);
    }
  }

  public Tablets tablets() {
    return tablets;
  }

  public void setTablets(Tablets next) {
    tablets = next;
  }

  /**
   * The tablets, for a read with this bound; refused if versions that it would see were dropped.
   */
  public Tablets tabletsToRead(long before) {
    Tablets now = tablets;
    if (before <= now.horizon()) {
      throw tooOld(now.horizon());
    }
    return now;
  }

  public BennuException tooOld(long horizon) {
    return SqlError.SNAPSHOT_TOO_OLD.with(
        "Table %s no longer has the versions of that time. The oldest CurrentSCN that it can serve is %d (%s UTC). To keep more, create tables with a longer HISTORY or more VERSIONS."
            .formatted(
                name(), horizon + 1, TemporalText.format(Instant.ofEpochMilli(horizon + 1))));
  }

  public BennuException stale() {
    return SqlError.STALE_SCHEMA.with("Table " + name()
        + " was altered or dropped after the statement was planned. Run it again.");
  }
}
