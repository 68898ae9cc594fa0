package io.bennu.engine.cell;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeySelection;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.RowVersions;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.KeyedWrite;
import io.bennu.exec.expiry.Ttl;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What upserts do to the dynamic cells of a table whose rows expire. Needs the commit lock. */
final class Lapses {
  private final Table table;
  private final Stamp stamp;
  private final Visibility newest;
  private final RowVersions versions = new RowVersions(id -> null);

  Lapses(Table table, Stamp stamp) {
    this.table = table;
    this.stamp = stamp;
    this.newest = Visibility.newest(table.definition().lifetimes(), stamp.timestamp());
  }

  /** Where the key dates a row, its companions have its TTL themselves. */
  static boolean concern(TableWrite write) {
    Table table = write.table();
    return !write.rows().kind().keyOnly()
        && !table.companions().isEmpty()
        && table.definition().lifetimes().rowsLapse();
  }

  /** Deletes, at the time of their expiry, the cells of the rows that a write brings back. */
  void clear(KeyedWrite write, long bound, List<TableWrite> deletes) {
    EndedRows ended = new EndedRows(table, write.rows());
    for (int row = 0; row < write.rows().size(); row++) {
      long expiry = expiryBefore(table.tablets().probe(write.keys(), row, write.hash(row)));
      if (expiry <= stamp.timestamp()) {
        ended.add(write.keys(), row, row, expiry);
      } else if (expiry <= CommitClock.millisOf(stamp.commit())) {
        requireNotCleared(table.rowKeys().unsalted(KeySearch.keyAt(write.keys(), row)), expiry);
      }
    }
    for (Companion companion : Companion.allOf(table)) {
      ended.deleteStored(companion, bound).addTo(deletes);
    }
  }

  /** When a row's life ends without this commit. For a row with no version by then, that is now. */
  private long expiryBefore(@Nullable Rows stored) {
    if (stored == null) {
      return stamp.timestamp();
    }
    // A row that is alive and has no later version needs no list of them.
    VersionFinder finder = new VersionFinder(stored, newest);
    if (stamp.timestamp() == CommitClock.millisOf(stamp.commit())
        && !stamp.backdated()
        && finder.exists(stored.from())) {
      return Ttl.NEVER;
    }
    int last = versions.load(stored, stored.from(), newest).lastUpTo(stamp.timestamp());
    return last == RowVersions.NONE ? stamp.timestamp() : versions.expiresAt(last);
  }

  /** A back-dated write would put off an expiry, but cannot undo the deletes that stand for it. */
  private void requireNotCleared(Key row, long expiry) {
    for (Companion companion : Companion.allOf(table)) {
      boolean cleared = companion.table().tablets().horizon() >= expiry;
      CompanionCursor cursor = new CompanionCursor(
          Reading.newest(Visibility.BEFORE_EXPIRY),
          companion,
          new Visibility(Long.MAX_VALUE, expiry),
          new KeySelection.Points(List.of(row)));
      while (!cleared && cursor.next()) {
        cleared = cursor.cells.exists() && cursor.cells.hasVersionAt(expiry);
      }
      if (cleared) {
        throw SqlError.SNAPSHOT_TOO_OLD.with(
            "A row of %s expired at %d, and its dynamic cells are gone. A write at %d would have kept it alive. Date the write at %d or later."
                .formatted(table.name(), expiry, stamp.timestamp(), expiry));
      }
    }
  }
}
