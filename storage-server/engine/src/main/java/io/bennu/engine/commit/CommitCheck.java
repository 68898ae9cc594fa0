package io.bennu.engine.commit;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.KeyedWrite;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds a commit against what was committed before it. Needs the commit lock. */
final class CommitCheck {
  private final RowLocks locks;

  /** Whether each row that the commit has written so far exists, if a later write will ask. */
  private final @Nullable Map<RowId, Boolean> written;

  private CommitCheck(RowLocks locks, boolean remember) {
    this.locks = locks;
    this.written = remember ? new HashMap<>() : null;
  }

  /** Refuses writes that their tables, as they are now, do not take at this time. */
  static void requireWritable(List<TableWrite> writes, Stamp stamp, long chosenTimestamp) {
    for (TableWrite write : writes) {
      write.requireStillFitting();
      Table table = write.table();
      if (chosenTimestamp != Commit.CLOCK
          && table.definition().current().options().transactional()) {
        throw SqlError.UNSUPPORTED.with(
            "Table %s is TRANSACTIONAL, so it takes no write with a chosen timestamp. Write to it on a connection without CurrentSCN."
                .formatted(table.name()));
      }
      if (chosenTimestamp != Commit.CLOCK
          && !write.rows().isSelfDated()
          && stamp.timestamp() < table.tablets().horizon()) {
        throw table.tooOld(table.tablets().horizon());
      }
    }
  }

  /** Refuses conflicts, duplicate keys, and new rows that lack a NOT NULL column. */
  static void checkRows(List<TableWrite> writes, RowLocks locks, Stamp stamp) {
    boolean asksExistence = false;
    long rowCount = 0;
    for (TableWrite write : writes) {
      asksExistence |= write.rows().kind() == Write.Kind.INSERT || missingColumn(write) != null;
      rowCount += write.rows().rows().size();
    }
    CommitCheck check = new CommitCheck(locks, asksExistence && rowCount > 1);
    for (TableWrite write : writes) {
      if (asksExistence || write.readCommit() != TableWrite.BLIND) {
        check.checkRows(write, stamp);
      }
    }
  }

  /** A NOT NULL column that the write leaves out, which only an existing row may do. */
  private static @Nullable Column missingColumn(TableWrite write) {
    if (!write.rows().kind().keyOnly()) {
      for (Column column : write.table().definition().required()) {
        if (Arrays.binarySearch(write.rows().columnsSet(), column.id()) < 0) {
          return column;
        }
      }
    }
    return null;
  }

  private void checkRows(TableWrite write, Stamp stamp) {
    Table table = write.table();
    KeyedWrite rows = write.rows();
    BytesVector keys = rows.keys();
    Column missing = missingColumn(write);
    Visibility newest = Visibility.newest(table.definition().lifetimes(), stamp.timestamp());
    for (int row = 0; row < rows.rows().size(); row++) {
      Rows stored = table.tablets().probe(keys, row, rows.hash(row));
      VersionFinder finder = stored == null ? null : new VersionFinder(stored, newest);
      int number = stored == null ? -1 : stored.from();
      if ((finder != null && finder.changedAfter(number, write.readCommit()))
          || locks.isLockedAfter(table.id(), keys, row, write.readCommit())) {
        throw SqlError.CONFLICT.with(
            "Row %s of %s was changed or locked by another transaction after this one read it. Run the transaction again."
                .formatted(table.rowKeys().codec().describe(rows.rows(), row), table.name()));
      }
      if (stored != null && ExpiredReads.concern(write, stored, stamp)) {
        throw SqlError.CONFLICT.with(
            "Row %s of %s expired after this transaction read it. Run the transaction again."
                .formatted(table.rowKeys().codec().describe(rows.rows(), row), table.name()));
      }
      Boolean earlier = (written == null || rows.kind() == Write.Kind.LOCK)
          ? null
          : written.put(
              new RowId(table.id(), KeySearch.keyAt(keys, row)), rows.kind() != Write.Kind.DELETE);
      if (rows.kind() == Write.Kind.INSERT || missing != null) {
        boolean exists = earlier != null ? earlier : finder != null && finder.exists(number);
        if (exists && rows.kind() == Write.Kind.INSERT) {
          throw table.rowKeys().codec().duplicate(rows.rows(), row);
        } else if (!exists && missing != null) {
          throw missing.nullRefused(table.name());
        }
      }
    }
  }
}
