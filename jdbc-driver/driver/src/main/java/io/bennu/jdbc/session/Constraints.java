package io.bennu.jdbc.session;

import io.bennu.api.Store;
import io.bennu.api.StreamedCommit;
import io.bennu.api.Write;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.buffer.TableWrites;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has a statement in a transaction fail if it breaks a CHECK or a unique index. */
final class Constraints {
  /** Up to so many of a table's uncommitted rows are checked again with each statement's. */
  private static final int MAX_RECHECKED_ROWS = 256;

  private Constraints() {}

  /** Judges the rows that the steps have just added to the transaction. */
  static void check(
      List<Step> steps, Transaction transaction, Store store, Interrupter interrupter) {
    Map<Long, Prepared> byTable = null;
    for (int i = 0; !transaction.automatic && i < steps.size(); i++) {
      Prepared prepared = steps.get(i).command().prepared;
      if (prepared.plan.constrained) {
        byTable = byTable == null ? new HashMap<>() : byTable;
        byTable.put(prepared.write().modify.table().id(), prepared);
      }
    }
    if (byTable != null) {
      byTable
          .values()
          .forEach(prepared -> check(prepared.write(), transaction, store, interrupter));
    }
  }

  private static void check(
      PreparedWrite write, Transaction transaction, Store store, Interrupter interrupter) {
    TableWrites table = transaction.writes.of(write.modify.table());
    if (table.rowCount() == table.keptRows()) {
      return;
    }
    if (table.keptRows() > MAX_RECHECKED_ROWS) {
      BennuException alone = violation(store, table, table.keptRows());
      if (alone == null) {
        return;
      } else if (alone.error() == SqlError.UNIQUE_VIOLATED
          && table.spilledRows() <= table.keptRows()) {
        List<Write> latest =
            table.writesFrom(table.keptRows(), false, true, new StreamedCommit(store));
        Reading reading = transaction.reading(transaction.fixedSnapshot(), interrupter);
        if (reading.own() != null && judgeByIndexes(write, latest, reading, alone)) {
          return;
        }
      }
    }
    // The earlier rows may be what makes the statement's valid.
    BennuException violation = violation(store, table, 0);
    if (violation != null) {
      throw violation;
    }
  }

  /**
   * Throws the violation unless an earlier statement freed the value. Returns false if the indexes
   * cannot be read to tell.
   */
  private static boolean judgeByIndexes(
      PreparedWrite write, List<Write> rows, Reading reading, BennuException violation) {
    try {
      if (write.uniqueIndexes().stream().noneMatch(index -> index.collides(rows, reading))) {
        return true;
      }
    } catch (BennuException e) {
      if (e.error() == SqlError.INDEX_TOO_NEW || e.error() == SqlError.STALE_SCHEMA) {
        return false;
      }
      throw e;
    }
    throw violation;
  }

  /** Any other failure comes of another connection's commit, and is left to this one's. */
  private static @Nullable BennuException violation(Store store, TableWrites table, long firstRow) {
    try (StreamedCommit rows = new StreamedCommit(store)) {
      rows.check(table.writesFrom(firstRow, false, true, rows));
      return null;
    } catch (BennuException e) {
      return switch (e.error()) {
        case CHECK_VIOLATED, UNIQUE_VIOLATED -> e;
        case DUPLICATE_KEY, NULL_NOT_ALLOWED, STALE_SCHEMA -> null;
        default -> throw e;
      };
    }
  }
}
