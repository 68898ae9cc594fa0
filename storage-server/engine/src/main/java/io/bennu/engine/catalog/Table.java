package io.bennu.engine.catalog;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.type.TemporalText;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.journal.Journal;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.KeyedWrite;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Tablet;
import io.bennu.engine.tablet.Tablets;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table, or the storage of an index, from its creation until its rows are purged. It changes
 * under the commit lock.
 */
public final class Table {
  private final Catalog catalog;
  private final Map<String, List<Index>> tenantIndexes = new ConcurrentHashMap<>();
  private final Journal journal = new Journal();
  private volatile List<Index> indexes = List.of();
  private volatile Map<String, Table> companions = Map.of();
  private volatile RowKeys rowKeys;
  private volatile Definition definition;
  private volatile Tablets tablets;
  private volatile long lastWritten;
  private final AtomicLong revision = new AtomicLong();
  private boolean purging;
  private volatile boolean comingBack;
  private volatile boolean forked;

  Table(Definition definition, Tablets tablets, Catalog catalog) {
    this.rowKeys = new RowKeys(definition.current());
    this.definition = definition;
    this.tablets = tablets;
    this.catalog = catalog;
  }

  public long id() {
    return definition.current().id();
  }

  public TableName name() {
    return definition.current().name();
  }

  /** As {@link MappedTables#isForeign}. Like any view, it is today's in a read of the past. */
  public boolean isForeign() {
    return MappedTables.isForeign(definition.current());
  }

  public RowKeys rowKeys() {
    return rowKeys;
  }

  /** Whether a part of the key dates every version of its row. */
  public boolean isRowTimestamped() {
    return rowKeys.timestampPart() != RowTimestamps.NONE;
  }

  /**
   * The hidden table of a family's undeclared cells, or null until one was asked for. It is
   * altered, dropped and brought back with this table, and the table that TRUNCATE makes starts
   * with none.
   */
  public @Nullable Table companion(String family) {
    return companions.get(family);
  }

  /** By family, oldest first. */
  public Map<String, Table> companions() {
    return companions;
  }

  void adopt(String family, Table companion) {
    Map<String, Table> next = new LinkedHashMap<>(companions);
    next.put(family, companion);
    companions = Collections.unmodifiableMap(next);
    revision.incrementAndGet();
  }

  /** Grows after each change to its definition, indexes, companions or tablets. */
  public long revision() {
    return revision.get();
  }

  public Definition definition() {
    return definition;
  }

  /** Keys keep their stored form, but the messages about them follow a rename. */
  void setDefinition(Definition next) {
    rowKeys = new RowKeys(next.current());
    definition = next;
    revision.incrementAndGet();
  }

  /** The table that held the rows at this commit: another, if TRUNCATE or FLASHBACK came since. */
  public Table atCommit(long commit) {
    Table table = this;
    for (Table earlier; (earlier = replacedBy(table.definition.startAtCommit(commit))) != null; ) {
      table = earlier;
    }
    return table;
  }

  /**
   * Likewise for a read with this bound. A raw table's timestamps need not be the clock's, so a
   * bound from before any of its lives reads this one.
   */
  public Table atTime(long before) {
    Table table = this;
    for (Table earlier; (earlier = replacedBy(table.definition.startAtTime(before))) != null; ) {
      table = earlier;
    }
    return definition.current().options().raw() && !table.definition.createdBefore(before)
        ? this
        : table;
  }

  private @Nullable Table replacedBy(Definition.@Nullable Version start) {
    return start == null ? null : catalog.lookUp(start.replaces());
  }

  /** Whether this start of the table replaced one that the catalog has since forgotten. */
  boolean followsForgotten(Definition.Version start) {
    return start.replaces() != 0 && replacedBy(start) == null;
  }

  /** Whether it was dropped, and its rows are gone. */
  public boolean isPurged() {
    Definition.Drop drop = definition.drop();
    return drop != null && drop.purged();
  }

  /**
   * Whether the rows that this drop left may go. They may not while FLASHBACK is at work on them.
   */
  public synchronized boolean claimPurge(Definition.Drop drop) {
    Definition.Drop last = definition.drop();
    purging |= !comingBack && last != null && last.commit() == drop.commit();
    return purging;
  }

  /** Keeps a dropped table's rows until {@link #releaseRows}. False if that is too late. */
  public synchronized boolean holdRows() {
    Definition.Drop drop = definition.drop();
    comingBack = !purging && drop != null && !drop.purged();
    return comingBack;
  }

  public void releaseRows() {
    comingBack = false;
  }

  /** The last commit to the table that a snapshot sees, by {@link LateCommits}. */
  public long seenAt(long snapshot) {
    return catalog.lateCommits().seenAt(id(), snapshot);
  }

  /** Likewise for a read with a bound, which may have to wait unless that lies in the future. */
  public long seenAt(long snapshot, long before, LongSupplier now, BooleanSupplier cancelled) {
    if (before == ReadView.UNBOUNDED || before - 1 > now.getAsLong()) {
      return seenAt(snapshot);
    }
    SharedRows shared = tablets.shared();
    return shared != null
        ? shared.seenAt(snapshot, before, cancelled)
        : catalog.lateCommits().seenAt(id(), snapshot, before, cancelled);
  }

  /** Whether a copy of its tablets is being written. They and its journal must stay as they are. */
  public boolean isForked() {
    return forked;
  }

  public void setForked(boolean on) {
    forked = on;
  }

  /** The global indexes, in any state, oldest first. The same list until they change. */
  public List<Index> indexes() {
    return indexes;
  }

  /** Likewise, the indexes that are this tenant's own. */
  public List<Index> indexes(String tenant) {
    return tenantIndexes.getOrDefault(tenant, List.of());
  }

  /** The global indexes and those of every tenant. */
  public Stream<Index> allIndexes() {
    return Stream.concat(indexes.stream(), tenantIndexes.values().stream().flatMap(List::stream));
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
    revision.incrementAndGet();
  }

  /** Empty for an index's storage and for a companion. */
  public Journal journal() {
    return journal;
  }

  /** As {@link Tablets#apply}, and enters the keys in the journal. */
  public void apply(KeyedWrite write, Stamp stamp, ObjLongConsumer<Tablet> growth) {
    lastWritten = stamp.commit();
    tablets.apply(write, stamp, growth);
    if (definition.isNamed()) {
      journal.add(write, stamp.commit());
    }
  }

  /** No snapshot from this commit on has missed a write to its rows. Not for an index. */
  public long lastWritten() {
    SharedRows shared = tablets.shared();
    return shared == null ? lastWritten : shared.judgedAt();
  }

  /** For a commit that was applied to a fork. Needs the commit lock. */
  public void noteWritten(long commit) {
    lastWritten = commit;
  }

  public Tablets tablets() {
    return tablets;
  }

  public void setTablets(Tablets next) {
    tablets = next;
    revision.incrementAndGet();
  }

  /**
   * The tablets, for a read with this bound; refused if versions that it would see were dropped.
   */
  public Tablets tabletsToRead(long before) {
    Tablets now = tablets;
    if (before <= now.horizon()) {
      throw tooOld(now.horizon());
    }
    return now.readBefore(before);
  }

  /** Refuses a write dated so early that a delete which would hide it may have been dropped. */
  public void requireWritableAt(long timestamp) {
    long horizon = tablets.horizon();
    if (timestamp < horizon) {
      throw tooOld(horizon);
    }
  }

  public BennuException tooOld(long horizon) {
    return SqlError.SNAPSHOT_TOO_OLD.with(
        "Table %s no longer has the versions of that time. The oldest time that it can serve is %s UTC: AS OF %d, or CurrentSCN=%d. To keep more, give it a longer HISTORY or more VERSIONS."
            .formatted(
                name(), TemporalText.format(Instant.ofEpochMilli(horizon)), horizon, horizon + 1));
  }

  public BennuException stale() {
    return SqlError.STALE_SCHEMA.with("Table " + name()
        + " was altered or dropped after the statement was planned. Run it again.");
  }
}
