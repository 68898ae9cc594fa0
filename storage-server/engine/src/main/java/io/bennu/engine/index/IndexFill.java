package io.bennu.engine.index;

import io.bennu.api.catalog.Index;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.plan.Plan;
import io.bennu.api.vector.LongVector;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Committer;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.constraint.EntryWrites;
import io.bennu.engine.constraint.KeptIndex;
import io.bennu.engine.tablet.LaterWrites;
import io.bennu.exec.index.EntryChanges;
import io.bennu.exec.index.IndexEntries;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fills one index in key order, a small commit at a time. Each of them takes the rows that it
 * enters out of the index's unfilled range, so from then on writers keep their entries up.
 *
 * <p>Rows are read before the commit lock is taken, and again under it only if some were written in
 * between.
 */
final class IndexFill {
  private static final long STEP_BYTES = 4 << 20;

  /** The entries of the rows with these keys. */
  private record Step(KeyRange keys, EntryWrites entries) {}

  private final Table table;
  private final Table storage;
  private final Index index;
  private final Timeline timeline;
  private final Committer committer;
  private final KeptIndex kept;
  private final IndexEntries entries;
  private final RowWalk rows;
  private final int stepRows;

  IndexFill(
      Table table,
      Table storage,
      Index index,
      Timeline timeline,
      Committer committer,
      int stepRows) {
    this.table = table;
    this.storage = storage;
    this.index = index;
    this.timeline = timeline;
    this.committer = committer;
    this.stepRows = stepRows;
    this.kept = timeline.locked(() -> committer.upkeep().kept(index));
    this.entries = new IndexEntries(index);
    this.rows = new RowWalk(table, table.definition().current(), entries.columnIds());
  }

  /**
   * Leaves the keys after the last row to writers, or a quick load could stay ahead for ever.
   * Returns what remains of the keys, or null.
   */
  @Nullable
  KeyRange begin(KeyRange keys, Readers.Pin pin) {
    // This sorts the new rows, which the same read under the lock then need not.
    rows.read(keys, Plan.Direction.REVERSE, pin.commit(), Visibility.BEFORE_EXPIRY, batch -> false);
    return timeline.locked(() -> {
      requireWanted();
      Key last = rows.read(
          keys,
          Plan.Direction.REVERSE,
          Visibility.ALL.commit(),
          Visibility.BEFORE_EXPIRY,
          batch -> false);
      return leave(keys.start(), last == null ? keys.start() : last.afterPrefix());
    });
  }

  /** Enters the first rows of the unfilled range. Returns what remains of it, or null. */
  @Nullable
  KeyRange step(KeyRange unfilled, Readers.Pin pin) {
    Step early = read(rows.head(unfilled), pin.commit());
    KeyRange rest = timeline.locked(() -> {
      requireWanted();
      LaterWrites later = new LaterWrites(table.tablets(), table.rowKeys(), pin.commit());
      Step step =
          later.touch(List.of(early.keys)) ? read(early.keys, Visibility.ALL.commit()) : early;
      step.entries.requireUnique(table, timeline.clock().nowMillis());
      committer.fill(step.entries);
      return leave(step.keys.end(), unfilled.end());
    });
    timeline.awaitPublished(timeline.clock().lastCommit());
    return rest;
  }

  private Step read(KeyRange keys, long commit) {
    EntryChanges added = new EntryChanges(index, entries);
    int[] rowCount = {0};
    Key last =
        rows.read(keys, Plan.Direction.FORWARD, commit, timeline.clock().nowMillis(), batch -> {
          added.addEntriesOf(
              batch, position -> ((LongVector) batch.column(batch.width() - 1)).values()[position]);
          rowCount[0] += batch.rowCount();
          return rowCount[0] < stepRows && added.byteSize() < STEP_BYTES;
        });
    return new Step(
        last == null ? keys : new KeyRange(keys.start(), Key.min(last.afterPrefix(), keys.end())),
        new EntryWrites(added, storage));
  }

  private @Nullable KeyRange leave(Key start, Key end) {
    KeyRange unfilled = start.compareTo(end) < 0 ? new KeyRange(start, end) : null;
    kept.setUnfilled(unfilled);
    return unfilled;
  }

  private void requireWanted() {
    if (table.isGone() || storage.definition().drop() != null) {
      throw SqlError.CONFLICT.with(
          "Table %s was dropped, truncated or altered while index %s was being built. Create the index again."
              .formatted(table.name(), index.name()));
    }
  }
}
