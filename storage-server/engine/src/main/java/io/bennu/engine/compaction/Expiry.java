package io.bennu.engine.compaction;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.Version;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.RetentionPeriods;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.exec.expiry.KeptVersions;
import io.bennu.exec.expiry.Lifetimes;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which of a table's versions and columns one compaction may drop, and the horizon that results.
 */
final class Expiry {
  private final Definition definition;
  private final Retention widest;
  private final @Nullable Column[] columnsById;
  private final Retention[] retentionById;
  private final long oldestReadCommit;
  private final long settledMillis;
  private final long nowMillis;
  private boolean dropsExpired;
  private final boolean datedByKeys;
  private final long publishedHorizon;
  private long horizon;

  /** The latest expiry that ended something that was dropped, or 0. */
  private long lastExpiry;

  private boolean lostColumns;
  private boolean deferredDeletes;

  /** @param dropsExpired whether what a TTL has ended may go */
  Expiry(Table table, long oldestReadCommit, long nowMillis, boolean dropsExpired) {
    this.definition = table.definition();
    this.horizon = table.tablets().horizon();
    // In these tables no delete hides a later commit, so none waits for a horizon.
    boolean byCommit = definition.isStorage()
        || table.isRowTimestamped()
        || definition.current().options().raw();
    this.publishedHorizon = byCommit ? Long.MAX_VALUE : horizon;

    this.widest = definition.current().options().widestRetention();
    this.oldestReadCommit = oldestReadCommit;
    this.settledMillis = settledMillis(definition, oldestReadCommit);
    this.nowMillis = nowMillis;
    this.dropsExpired = dropsExpired;
    this.datedByKeys = table.isRowTimestamped();
    this.columnsById = new Column[definition.current().nextColumnId()];
    this.retentionById = new Retention[columnsById.length];
    Arrays.fill(retentionById, widest);
    keepColumns(definition.versions());
  }

  /** The oldest read does not know a TTL that was set after it, even in the same millisecond. */
  private static long settledMillis(Definition definition, long oldestReadCommit) {
    return definition.versions().stream()
        .filter(version -> version.commit() > oldestReadCommit)
        .mapToLong(version -> CommitClock.millisOf(version.commit()) - 1)
        .reduce(CommitClock.millisOf(oldestReadCommit), Math::min);
  }

  /** A dropped column is kept while the past in which it existed is. */
  private void keepColumns(List<Definition.Version> versions) {
    TableOptions options = definition.current().options();
    for (int i = versions.size() - 1; i >= 0; i--) {
      for (Column column : versions.get(i).schema().columns()) {
        Retention retention = options.retention(column.family());
        if (columnsById[column.id()] != null) {
          continue;
        }
        if (i == versions.size() - 1 || !isPast(versions.get(i + 1).commit(), retention)) {
          columnsById[column.id()] = column;
          retentionById[column.id()] = retention;
        } else {
          horizon = Math.max(horizon, versions.get(i + 1).schema().timestamp());
          lostColumns = true;
        }
      }
    }
  }

  Definition definition() {
    return definition;
  }

  Lifetimes lifetimes() {
    return definition.lifetimes();
  }

  long nowMillis() {
    return nowMillis;
  }

  /** That of a column's family; for the marker, the widest of all. */
  Retention retention(int columnId) {
    return columnId == VersionFinder.MARKER ? widest : retentionById[columnId];
  }

  /** The rule for the versions of a column that is kept, or of the marker. */
  KeptVersions newRule(int columnId) {
    Column column = columnId == VersionFinder.MARKER ? null : column(columnId);
    return new KeptVersions(
        column == null
            ? RetentionPeriods.ofMarker(definition)
            : RetentionPeriods.ofFamily(definition, column.family()),
        () -> settledMillis);
  }

  boolean isDatedByKeys() {
    return datedByKeys;
  }

  /** Whether what this commit replaced is past every HISTORY, and no open read needs it. */
  boolean isPast(long commit) {
    return isPast(commit, widest);
  }

  private boolean isPast(long commit, Retention retention) {
    return commit <= oldestReadCommit
        && nowMillis - CommitClock.millisOf(commit) >= retention.historyMillis();
  }

  /** Whether every open read and every later commit by the clock is at or after a time. */
  boolean hasCome(long time) {
    return time <= settledMillis;
  }

  long oldestReadCommit() {
    return oldestReadCommit;
  }

  /** Whether what has this end is past its HISTORY, and no open read needs it. */
  boolean isOver(int columnId, End end) {
    return end.commit() <= oldestReadCommit
        && end.due(retention(columnId).historyMillis()) <= nowMillis
        && (!end.isExpiry() || (dropsExpired && hasCome(end.timestamp())));
  }

  /** Whether a cell that has ended may go now. If so, it counts as dropped. */
  boolean drops(int columnId, long timestamp, End end) {
    if (!isOver(columnId, end)) {
      return false;
    }
    dropped(end.timestamp() > timestamp ? end.timestamp() : 0);
    lastExpiry = Math.max(lastExpiry, end.isExpiry() ? end.timestamp() : 0);
    return true;
  }

  /** Notes the loss of something that was visible before a timestamp. */
  void dropped(long visibleBefore) {
    // An ordinary read, whose bound is the greatest long, misses nothing.
    horizon = Math.max(horizon, Math.min(visibleBefore, ReadView.UNBOUNDED - 1));
  }

  /**
   * Whether the reads and writes that are dated before a timestamp are refused, or will be after
   * this compaction. A delete is never visible, so it never raises the horizon: it waits for this
   * instead.
   */
  boolean refusesBefore(long timestamp) {
    return timestamp <= Math.max(horizon, publishedHorizon);
  }

  /** Whether they have been since before this compaction, so that none has slipped in meanwhile. */
  boolean hasRefusedBefore(long timestamp) {
    return timestamp <= publishedHorizon;
  }

  /** Notes a delete that a second compaction could drop. */
  void deferDelete() {
    deferredDeletes = true;
  }

  int columnIdLimit() {
    return columnsById.length;
  }

  /** By id. */
  List<Column> columns() {
    return Arrays.stream(columnsById).filter(Objects::nonNull).toList();
  }

  /** Null if the column's values are not kept. */
  @Nullable
  Column column(int id) {
    return columnsById[id];
  }

  /** Whether a block stores columns that are no longer kept. */
  boolean hasLostColumns(Block block) {
    return lostColumns && !block.storesOnly(id -> column(id) != null);
  }

  boolean deferredDeletes() {
    return deferredDeletes;
  }

  long horizon() {
    return horizon;
  }

  void setDropsExpired(boolean on) {
    dropsExpired = on;
  }

  /** What it has dropped so far. */
  record Dropped(long horizon, long lastExpiry) {}

  Dropped dropped() {
    return new Dropped(horizon, lastExpiry);
  }

  /** Counts as dropped what had been at some point, and no more. */
  void reset(Dropped dropped) {
    horizon = dropped.horizon;
    lastExpiry = dropped.lastExpiry;
  }

  /** Whether it has dropped what a back-dated write could have kept from expiring. */
  boolean mayBeUndone() {
    return lastExpiry > 0
        && lifetimes().rowsLapse()
        && !definition.isStorage()
        && !definition.current().options().raw();
  }

  boolean isUndoneBy(Version later) {
    return later.timestamp() < lastExpiry;
  }

  /** Whether a commit after the cut has made such a write. Needs the commit lock. */
  boolean isUndoneBy(ChangeList changes, long cut) {
    for (int index = changes.firstAfter(cut); index < changes.count(); index++) {
      Version change = new Version(changes.data(), changes.start(index));
      if (change.commit() > cut && isUndoneBy(change)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Every version that was committed after this commit is kept, and so is all that a read at it or
   * at a later one sees, without a time bound, at that commit's time.
   */
  long lastExpiredCommit() {
    long history = RetentionPeriods.shortestHistoryMillis(definition.current());
    return history > nowMillis
        ? 0
        : Math.min(oldestReadCommit, ((nowMillis - history + 1) << 16) - 1);
  }
}
