package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.Commits;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.scan.RowSource;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.Tablet;
import io.bennu.exec.expiry.Ttl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Deletes the dynamic cells of rows that their table's TTL has ended, to give their space back. */
public final class ExpiredCells {
  private final Commits committer;
  private final Readers readers;
  private final CommitClock clock;

  public ExpiredCells(Commits committer, Readers readers, CommitClock clock) {
    this.committer = committer;
    this.readers = readers;
    this.clock = clock;
  }

  /** Where the key dates a row, its companions have its TTL themselves, as a raw table's do. */
  public static boolean concern(Table table) {
    return table.definition().lifetimes().row().isSet()
        && !table.companions().isEmpty()
        && !table.isRowTimestamped()
        && !table.definition().current().options().raw()
        && table.definition().drop() == null;
  }

  /** In a cluster: a commit for each set of rows in which some have expired. */
  public void sweepShared(Table table, KeyRange storedKeys, Readers.Pins session) {
    SharedRows shared = requireNonNull(table.tablets().shared());
    try (Readers.Pin pin = session.pinVersions()) {
      RowSource sets =
          read(shared, List.of(storedKeys), new Visibility(pin.commit(), ReadView.UNBOUNDED));
      for (Rows rows = sets.next(); rows != null; rows = sets.next()) {
        List<KeyRange> keys = new ArrayList<>();
        forEachExpired(
            table,
            rows,
            pin.millis(),
            (block, row, expiry) -> keys.add(KeyRange.only(KeySearch.keyAt(block, row))));
        if (!keys.isEmpty()) {
          commit(
              (none, stamp) ->
                  deletes(table, read(shared, keys, Visibility.ALL), stamp.timestamp()),
              session);
        }
      }
    }
  }

  private static RowSource read(SharedRows shared, List<KeyRange> keys, Visibility visibility) {
    return shared.read(new SharedRows.Read(keys, false, null, visibility, Batch.MAX_ROWS));
  }

  /** A commit for each block. Only for the thread that compacts, so that the tablets stay. */
  public void sweep(Table table, KeyRange storedKeys) {

    if (!concern(table)) {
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
      commit((none, stamp) -> deletes(table, block.get(), stamp.timestamp()), session);
    }
  }

  private void commit(Completion deletes, Readers.Pins session) {
    committer.commit(List.of(), 0, Commit.CLOCK, null, "", session, deletes);
  }

  private static List<TableWrite> deletes(Table table, RowSource sets, long now) {
    List<TableWrite> writes = new ArrayList<>();
    for (Rows rows = sets.next(); rows != null; rows = sets.next()) {
      writes.addAll(deletes(table, rows, now));
    }
    return writes;
  }

  private static List<TableWrite> deletes(Table table, Rows rows, long now) {
    List<KeyPart> key = table.definition().current().key();
    EndedRows ended = new EndedRows(
        table,
        Batch.lazy(
            key.size(),
            rows.count(),
            part -> rows.block().read(key.get(part).column(), rows, new ColumnBuffer())));
    List<TableWrite> writes = new ArrayList<>();
    if (table.definition().drop() == null
        && forEachExpired(
            table, rows, now, (keys, row, expiry) -> ended.add(keys, row, row, expiry))) {
      Companion.allOf(table)
          .forEach(
              companion -> ended.deleteStored(companion, ReadView.UNBOUNDED).addTo(writes));
    }
    return writes;
  }

  private interface Expired {
    void accept(BytesVector keys, int row, long expiry);
  }

  /** Takes all the rows of a block. False if none has expired. */
  private static boolean forEachExpired(Table table, Rows rows, long now, Expired action) {
    Visibility newest = Reading.newest(now).of(table);
    boolean[] absent = new ResolvedRows(rows, newest).absent();
    RowVersions versions = new RowVersions(id -> null);
    boolean any = false;
    for (int row = 0; absent != null && row < rows.count(); row++) {
      if (absent[row] && versions.load(rows, row, newest).size() > 0) {
        long expiry = versions.expiresAt(versions.size() - 1);
        if (expiry != Ttl.NEVER) {
          action.accept(rows.block().keys(), row, expiry);
          any = true;
        }
      }
    }
    return any;
  }
}
