package io.bennu.engine.cell;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Write;
import io.bennu.api.key.Key;
import io.bennu.api.vector.LongVector;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Ends the dynamic cells of rows whose life ends: by a delete, by an expiry that a new upsert
 * follows, or by either of them after a back-dated write. Needs the commit lock.
 */
public final class CompanionUpkeep {
  private final Stamp stamp;
  private final List<TableWrite> all = new ArrayList<>();

  /** The qualifiers that the commit has written so far, by companion and row. */
  private final Map<Table, Map<Key, List<byte[]>>> written = new HashMap<>();

  /** How many of {@link #all} those cover. */
  private int noted;

  private CompanionUpkeep(Stamp stamp) {
    this.stamp = stamp;
  }

  /** A {@link Completion}. A write to a companion must follow the one to its owner's rows. */
  public static List<TableWrite> complete(List<TableWrite> writes, Stamp stamp) {
    for (int i = 0; i < writes.size(); i++) {
      TableWrite write = writes.get(i);
      if (!write.table().companions().isEmpty()
          && (write.rows().kind() == Write.Kind.DELETE
              || stamp.backdated()
              || Lapses.concern(write))) {
        return new CompanionUpkeep(stamp).follow(writes);
      }
    }
    return writes;
  }

  private List<TableWrite> follow(List<TableWrite> writes) {
    // First, as they know only what is stored, and must hide nothing that this commit writes.
    for (TableWrite write : writes) {
      if (Lapses.concern(write)) {
        new Lapses(write.table(), stamp).clear(write.rows(), bound(write.table()), all);
      }
    }
    Table owner = null;
    for (TableWrite write : writes) {
      all.add(write);
      Write.Kind kind = write.rows().kind();
      if (write.table().definition().owner() == null) {
        owner = write.table();
        if (kind == Write.Kind.DELETE) {
          clearDeleted(write);
        }
      } else if (kind == Write.Kind.UPSERT && isBackdated(write.table())) {
        endBackdated(requireNonNull(owner), write);
      }
    }
    return all;
  }

  private boolean isBackdated(Table table) {
    return stamp.backdated() && !table.isRowTimestamped();
  }

  /** What the table is like at the commit's timestamp. */
  private long bound(Table table) {
    return isBackdated(table) ? stamp.timestamp() + 1 : ReadView.UNBOUNDED;
  }

  private void clearDeleted(TableWrite write) {
    Table table = write.table();
    if (table.companions().isEmpty()) {
      return;
    }
    KeyedWrite rows = write.rows();
    EndedRows ended = new EndedRows(table, rows.rows());
    for (int row = 0; row < rows.rows().size(); row++) {
      ended.add(rows.keys(), row, row, Commit.CLOCK);
    }
    noteWritten();
    for (Companion companion : Companion.allOf(table)) {
      CompanionRows deletes = ended.deleteStored(companion, bound(table));
      ended.deleteUnstored(written.getOrDefault(companion.table(), new HashMap<>()), deletes);
      deletes.addTo(all);
    }
  }

  private void noteWritten() {
    for (; noted < all.size(); noted++) {
      TableWrite write = all.get(noted);
      if (write.table().definition().owner() != null && write.rows().kind() == Write.Kind.UPSERT) {
        Companion companion = new Companion(write.table());
        Map<Key, List<byte[]>> rows =
            written.computeIfAbsent(write.table(), any -> new HashMap<>());
        for (int cell = 0; cell < write.rows().rows().size(); cell++) {
          rows.computeIfAbsent(companion.row(write.rows(), cell), any -> new ArrayList<>(2))
              .add(companion.qualifier(write.rows(), cell));
        }
      }
    }
  }

  /** Deletes each cell at the time when its row's life ended, if the row has a later version. */
  private void endBackdated(Table owner, TableWrite write) {
    Companion companion = new Companion(write.table());
    KeyedWrite cells = write.rows();
    CompanionRows deletes = new CompanionRows(companion, Write.Kind.DELETE, 1);
    CompanionRows nextLives = new CompanionRows(companion, Write.Kind.UPSERT, 1);
    RowVersions versions = new RowVersions(id -> null);
    Visibility newest = Visibility.newest(owner.definition().lifetimes(), Visibility.BEFORE_EXPIRY);
    for (int cell = 0; cell < cells.rows().size(); cell++) {
      Rows row = Companion.probe(owner, owner.rowKeys().stored(companion.row(cells, cell)));
      if (row == null) {
        continue;
      }
      long end = versions.endOfLife(versions.load(row, row.from(), newest).suppose(stamp));
      if (end <= versions.get(versions.size() - 1).timestamp()) {
        deletes.add(cells.rows(), cell, companion.qualifier(cells, cell), end);
        putAgain(companion, cells, cell, end, nextLives);
      }
    }
    deletes.addTo(all);
    nextLives.addTo(all);
  }

  /** A row's next life may begin in the millisecond of the delete, which must not hide it. */
  private static void putAgain(
      Companion companion, KeyedWrite cells, int cell, long end, CompanionRows puts) {
    Rows stored = Companion.probe(companion.table(), KeySearch.keyAt(cells.keys(), cell));
    Visibility then = new Visibility(Long.MAX_VALUE, end + 1);
    if (stored != null && new VersionFinder(stored, then).lastWrite(stored.from()) == end) {
      ResolvedRows version = new ResolvedRows(stored, then);
      LongVector type = (LongVector) version.read(companion.type(), new ColumnBuffer());
      puts.add(cells.rows(), cell, companion.qualifier(cells, cell), end)
          .value(version.read(companion.value(), new ColumnBuffer()), 0, type.values()[0]);
    }
  }
}
