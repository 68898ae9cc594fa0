package io.bennu.engine.cell;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Committer;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.Tablet;
import io.bennu.exec.expiry.Ttl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Deletes the dynamic cells of rows that their table's TTL has ended, to give their space back. */
public final class ExpiredCells {
  private final Committer committer;
  private final Readers readers;
  private final CommitClock clock;

  public ExpiredCells(Committer committer, Readers readers, CommitClock clock) {
    this.committer = committer;
    this.readers = readers;
    this.clock = clock;
  }

  /** A commit for each block. Only for the thread that compacts, so that the tablets stay. */
  public void sweep(Table table, KeyRange storedKeys) {
    // Where the key dates a row, its companions have its TTL themselves, as a raw table's do.
    if (table.isRowTimestamped()
        || table.definition().current().options().raw()
        || table.definition().drop() != null) {
      return;
    }
    Readers.Pins session = readers.newSession();
    try {
      for (Tablet tablet : table.tablets().between(storedKeys.start(), storedKeys.end())) {
        sweep(table, tablet::newRows, session);
        for (int run = 0; run < tablet.runs().size(); run++) {
          int inRun = run;
          IntStream.range(0, tablet.runs().get(run).groups().size())
              .forEach(group -> sweep(table, () -> tablet.group(inRun, group), session));
        }
      }
    } finally {
      session.close();
    }
  }

  private void sweep(Table table, Supplier<Rows> block, Readers.Pins session) {
    // A commit of nothing would keep the compaction that follows from reaching the present.
    if (!deletes(table, block.get(), clock.nowMillis()).isEmpty()) {
      Completion deletes = (none, stamp) -> deletes(table, block.get(), stamp.timestamp());
      committer.commit(List.of(), 0, Commit.CLOCK, null, "", session, deletes);
    }
  }

  private static List<TableWrite> deletes(Table table, Rows rows, long now) {
    Visibility newest = Reading.newest(now).of(table);
    boolean[] absent = new ResolvedRows(rows, newest).absent();
    if (absent == null || table.definition().drop() != null) {
      return List.of();
    }
    List<KeyPart> key = table.definition().current().key();
    EndedRows ended = new EndedRows(
        table,
        Batch.lazy(
            key.size(),
            rows.count(),
            part -> rows.block().read(key.get(part).column(), rows, new ColumnBuffer())));
    RowVersions versions = new RowVersions(id -> null);
    for (int row = 0; row < rows.count(); row++) {
      if (absent[row] && versions.load(rows, row, newest).size() > 0) {
        long expiry = versions.expiresAt(versions.size() - 1);
        if (expiry != Ttl.NEVER) {
          ended.add(rows.block().keys(), row, row, expiry);
        }
      }
    }
    List<TableWrite> writes = new ArrayList<>();
    Companion.allOf(table)
        .forEach(companion -> ended.deleteStored(companion, ReadView.UNBOUNDED).addTo(writes));
    return writes;
  }
}
