package io.bennu.engine.compaction;

import io.bennu.engine.blob.BlobStore;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.Timeline;
import io.bennu.engine.disk.KeyValueStore;
import io.bennu.engine.disk.Log;
import io.bennu.engine.tablet.Cut;
import io.bennu.engine.tablet.Delta;
import io.bennu.engine.tablet.Tablet;
import java.util.List;

/** Writes deltas out while the log is being replayed, before there is a {@link Compactor}. */
public record ReplayFlush(KeyValueStore entries, BlobStore blobs, Catalog catalog, Sizes sizes) {
  /**
   * Flushes every tablet, as of the commit that was last replayed. The log is left as it is, and no
   * version is dropped, as the commits that follow were accepted while they were all there.
   */
  public void run(long commit) {
    long millis = CommitClock.millisOf(commit);
    Timeline timeline = new Timeline(Log.NONE, new CommitClock(() -> millis, commit));
    Readers readers = new Readers(timeline, catalog.lateCommits());
    TabletSwap swap = new TabletSwap(
        new EngineParts(entries, blobs, Log.NONE, catalog, timeline, readers), bytes -> {});
    for (Table table : catalog.all()) {
      for (Tablet tablet : table.tablets().list()) {
        if (tablet.delta().firstCommit() != Delta.EMPTY) {
          swap.keepJournal(table, 0);
          Cut cut = swap.cut(tablet);
          Expiry keepsAll = new Expiry(table, 0, millis, false);
          List<Tablet> successors = new TabletRewrite(
                  tablet, cut, Depth.MINOR, keepsAll, sizes, blobs, () -> {})
              .hurried()
              .run(Rewriter.newIds(table));
          swap.replace(table, tablet, cut, successors, () -> true);
        }
      }
    }
    swap.persist();
  }
}
