package io.bennu.engine.index;

import io.bennu.api.Commit;
import io.bennu.api.catalog.Index;
import io.bennu.engine.bulk.Forks;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.bulk.SortedEntries;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Committer;
import io.bennu.engine.commit.LargeCommit;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.compaction.Compactor;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.constraint.EntryWrites;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fills one index while its table is written. A first round writes the entries of one snapshot's
 * rows, and each further round brings the index up to a later snapshot by the keys in the journal.
 * Writers leave the index alone until it has caught up, and wait only during the last round.
 */
final class IndexBuild {
  /** A round for at most so many pages of the journal is short enough to have writers wait. */
  private static final int FEW_PAGES = 4;

  /** About what an entry takes in a delta, beside its values. */
  private static final long ENTRY_BYTES = 120;

  private final Timeline timeline;
  private final Committer committer;
  private final Compactor compactor;
  private final Scratch scratch;
  private final Table table;
  private final Table storage;
  private final Index index;
  private final IndexedRows rows;

  IndexBuild(
      EngineParts engine,
      Committer committer,
      Compactor compactor,
      Scratch scratch,
      Table table,
      Index index) {

    this.timeline = engine.timeline();
    this.committer = committer;
    this.compactor = compactor;
    this.scratch = scratch;
    this.table = table;
    this.storage = engine.catalog().get(index.id());
    this.index = index;
    this.rows = new IndexedRows(table, index, scratch);
  }

  /**
   * Returns once writers keep the index up. The session's pins are left for the caller to close.
   */
  void run(Readers.Pins session) {
    Readers.Pin built = isSmall() ? fillInMemory(session) : round(null, session);
    for (int lastPages = Integer.MAX_VALUE; !handOver(built); ) {
      int pages = ChangedKeys.pagesSince(table, built.commit());
      // Writers may be quicker than the rounds, which then only get longer.
      if (pages > FEW_PAGES && pages < lastPages / 4 * 3) {
        lastPages = pages;
        built = round(built, session);
        continue;
      }
      try (LargeCommit unused = committer.lockForLargeCommit(List.of(table), session)) {
        built = round(built, session);
        if (handOver(built)) {
          return;
        }
      }
    }
  }

  private boolean isSmall() {
    long bytes = table.tablets().list().stream()
        .mapToLong(tablet ->
            tablet.storedBytes() + tablet.delta().byteSize() + ENTRY_BYTES * tablet.estimateRows())
        .sum();
    return bytes < scratch.sizes().smallBytes();
  }

  /** Commits the entries as they come, and leaves sorting them to compaction. */
  private Readers.Pin fillInMemory(Readers.Pins session) {
    timeline.awaitPublished(timeline.clock().lastCommit());
    Readers.Pin snapshot = session.pinVersions();
    try (Readers.Pin unused = session.pinTablets(snapshot)) {
      rows.addAll(snapshot, changes -> fill(new EntryWrites(changes, storage), snapshot));
    }
    return snapshot;
  }

  private void fill(EntryWrites piece, Readers.Pin snapshot) {
    compactor.awaitRoom();
    committer.fill(table, piece, snapshot.millis());
  }

  /** Returns false if the table was written after the snapshot. */
  private boolean handOver(Readers.Pin built) {
    return timeline.locked(() -> {
      if (table.lastWritten() > built.commit()) {
        return false;
      }
      committer.upkeep().kept(index).setFilled();
      return true;
    });
  }

  /** Brings the index from one snapshot, which it closes, to a new one, which it returns. */
  private Readers.Pin round(Readers.@Nullable Pin built, Readers.Pins session) {
    long[] commit = {0};
    timeline.commitUnlogged(Commit.CLOCK, stamp -> commit[0] = stamp.commit());
    Readers.Pin next = session.pinVersions();
    try (built;
        Readers.Pin unused = session.pinTablets(next);
        SortedEntries sorted = new SortedEntries(table, storage, index, scratch);
        Forks forks = new Forks(compactor, scratch.budget(), scratch.sizes())) {
      if (built == null) {
        rows.addAll(next, sorted::add);
      } else {
        ChangedKeys.forEach(
            table,
            rows.keys(),
            built.commit(),
            next.commit(),
            scratch,
            changed -> rows.renew(changed, built, next, sorted::add));
      }
      boolean small = isSmall();
      sorted.drain(next.millis(), piece -> {
        if (small) {
          fill(piece, next);
        } else {
          forks.apply(piece, commit[0]);
        }
      });
      forks.attach(timeline::runLocked);
    }
    return next;
  }
}
