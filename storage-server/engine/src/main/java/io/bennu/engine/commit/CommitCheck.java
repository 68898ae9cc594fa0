package io.bennu.engine.commit;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.KeyedWrite;
import io.bennu.exec.hash.BytesIds;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds a commit against what was committed before it. Needs the commit lock. */
final class CommitCheck {
  private final RowLocks locks;

  /** For the tables where a later write will ask, the rows that the commit has written so far. */
  private final Map<Table, Written> written = new HashMap<>(2);

  /** Keys, and whether each one's row exists. */
  private static final class Written {
    private final BytesIds numbers = new BytesIds();
    private final BitSet existing = new BitSet();
    private int count;

    /** Returns whether the row existed after the commit's earlier writes; null if it had none. */
    @Nullable
    Boolean note(BytesVector keys, int row, boolean exists) {

      int number = numbers.idOf(keys.data(), keys.start(row), keys.end(row), true);
      Boolean earlier = number < count ? Boolean.valueOf(existing.get(number)) : null;
      existing.set(number, exists);
      count = Math.max(count, number + 1);
      return earlier;
    }
  }

  private CommitCheck(RowLocks locks) {
    this.locks = locks;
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
      if (chosenTimestamp != Commit.CLOCK && !write.rows().isSelfDated()) {
        table.requireWritableAt(stamp.timestamp());
      }
    }
  }

  /** Refuses conflicts, duplicate keys, and new rows that lack a NOT NULL column. */
  static void checkRows(List<TableWrite> writes, RowLocks locks, Stamp stamp) {
    CommitCheck check = null;
    for (int i = 0; i < writes.size(); i++) {
      TableWrite write = writes.get(i);
      boolean inserts = write.rows().kind() == Write.Kind.INSERT;
      if (inserts || missingColumn(write) != null) {
        check = check == null ? new CommitCheck(locks) : check;
        if (i > 0 || (inserts && !write.rows().isAscending())) {
          check.written.computeIfAbsent(write.table(), table -> new Written());
        }
      }
    }
    for (TableWrite write : writes) {
      if (check != null || mayConflict(write, locks, stamp)) {
        check = check == null ? new CommitCheck(locks) : check;
        check.checkRows(write, stamp);
      }
    }
  }

  private static boolean mayConflict(TableWrite write, RowLocks locks, Stamp stamp) {
    return write.readCommit() != TableWrite.BLIND
        && (write.table().lastWritten() > write.readCommit()
            || locks.hasAnyAfter(write.readCommit())
            || ExpiredReads.mayConcern(write, stamp));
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
    Written earlierRows = rows.kind() == Write.Kind.LOCK ? null : written.get(table);
    boolean asksExistence = rows.kind() == Write.Kind.INSERT || missing != null;
    boolean mayConflict = mayConflict(write, locks, stamp);
    if (earlierRows == null && !asksExistence && !mayConflict) {
      return;
    }
    Visibility newest = Visibility.newest(table.definition().lifetimes(), stamp.timestamp());
    for (int row = 0; row < rows.rows().size(); row++) {
      Rows stored =
          asksExistence || mayConflict ? table.tablets().probe(keys, row, rows.hash(row)) : null;
      VersionFinder finder = stored == null ? null : new VersionFinder(stored, newest);
      int number = stored == null ? -1 : stored.from();
      if (mayConflict
          && ((finder != null && finder.changedAfter(number, write.readCommit()))
              || locks.isLockedAfter(table.id(), keys, row, write.readCommit()))) {
        throw SqlError.CONFLICT.with(
            "Row %s of %s was changed or locked by another transaction after this one read it. Run the transaction again."
                .formatted(table.rowKeys().codec().describe(rows.rows(), row), table.name()));
      }
      if (stored != null && ExpiredReads.concern(write, stored, stamp)) {
        throw SqlError.CONFLICT.with(
            "Row %s of %s expired after this transaction read it. Run the transaction again."
                .formatted(table.rowKeys().codec().describe(rows.rows(), row), table.name()));
      }
      Boolean earlier = earlierRows == null
          ? null
          : earlierRows.note(keys, row, rows.kind() != Write.Kind.DELETE);
      if (asksExistence) {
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
