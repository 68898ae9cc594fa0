package io.bennu.engine.compaction;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Retention;
import io.bennu.engine.block.Group;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which of a table's versions and columns one compaction may drop, and the horizon that results.
 */
final class Expiry {
  private final Retention retention;
  private final long oldestReadCommit;
  private final long nowMillis;
  private final Map<Integer, Column> columns = new LinkedHashMap<>();
  private final long publishedHorizon;
  private long horizon;
  private boolean deferredDeletes;

  /** {@code horizon} is the table's, which every write from now on is checked against. */
  Expiry(Definition definition, long oldestReadCommit, long nowMillis, long horizon) {
    // No write to an index is back-dated, so its deletes need not wait for a horizon.
    this.publishedHorizon = definition.isStorage() ? Long.MAX_VALUE : horizon;
    this.retention = definition.current().options().retention();
    this.oldestReadCommit = oldestReadCommit;
    this.nowMillis = nowMillis;
    this.horizon = horizon;
    keepColumns(definition.versions());
  }

  /** A dropped column is kept while the past in which it existed is. */
  private void keepColumns(List<Definition.Version> versions) {
    for (int i = versions.size() - 1; i >= 0; i--) {
      List<Column> ofVersion = versions.get(i).schema().columns();
      if (i == versions.size() - 1 || !hasExpired(versions.get(i + 1).commit())) {
        ofVersion.forEach(column -> columns.putIfAbsent(column.id(), column));
      } else if (!ofVersion.stream().allMatch(column -> columns.containsKey(column.id()))) {
        dropped(versions.get(i + 1).schema().timestamp());
      }
    }
  }

  Retention retention() {
    return retention;
  }

  /** Whether what this commit replaced is past the table's HISTORY, and no open read needs it. */
  boolean hasExpired(long commit) {
    return commit <= oldestReadCommit
        && nowMillis - CommitClock.millisOf(commit) >= retention.historyMillis();
  }

  /** Whether rewriting the group would drop some of its history. */
  boolean hasExpiredHistory(Group group) {
    return group.summary().expiring() && hasExpired(group.summary().maxCommit());
  }

  /** About how many of a tablet's rows have replaced or deleted versions that have expired. */
  long rowsWithExpiredVersions(Tablet tablet) {
    long rows = hasExpired(tablet.delta().firstCommit()) ? tablet.delta().changeCount() : 0;
    for (Run run : tablet.runs()) {
      for (Group group : run.groups()) {
        Group.Summary summary = group.summary();
        rows += hasExpired(tablet.flushedCommit()) ? group.patchCount() : 0;
        if (hasExpiredHistory(group)) {
          rows += summary.archivesByRow().isEmpty()
              ? Math.max(
                  summary.deleted().cardinality(),
                  summary.rowCount() * (long) summary.historyBytes() / Run.byteSize(group))
              : summary.rowCount();
        }
      }
    }
    return rows;
  }

  List<Column> columns() {
    return List.copyOf(columns.values());
  }

  /** Null if the column's values are not kept. */
  @Nullable
  Column column(int id) {
    return columns.get(id);
  }

  /** Notes the loss of something that was visible until a version with this timestamp. */
  void dropped(long replacedAt) {
    horizon = Math.max(horizon, replacedAt);
  }

  /**
   * Whether an expired delete that hides nothing may go. Until a horizon that reaches it has been
   * published, a write may still be dated before it, so that takes a second compaction.
   */
  boolean dropsDelete(long timestamp) {
    dropped(timestamp);
    deferredDeletes |= timestamp > publishedHorizon;
    return timestamp <= publishedHorizon;
  }

  boolean deferredDeletes() {
    return deferredDeletes;
  }

  long horizon() {
    return horizon;
  }
}
