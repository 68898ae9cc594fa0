package io.bennu.jdbc.session;

import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.buffer.RowLayout;
import io.bennu.jdbc.buffer.TableWrites;
import java.util.HashSet;
import java.util.Set;

/** Buffers rows whose keys must be new, so that a duplicate fails its statement. */
final class Inserts {
  private Inserts() {}

  /**
   * The commit finds every duplicate, which under auto-commit is in time. It is left to that among
   * INSERTs alone, and where the writes would have to be read from disk.
   */
  static boolean needKeyCheck(RowWriter writer, Transaction transaction, TableWrites writes) {
    return writer.kind == Write.Kind.INSERT
        && !(transaction.automatic && (writes.onlyInserts() || writes.spilledRows() > 0));
  }

  /**
   * Those new to the transaction go as INSERTs, which the commit checks again; those that it has
   * deleted are guarded by that delete's snapshot.
   */
  static void buffer(
      RowWriter writer, Batch rows, KeyLookup stored, Transaction transaction, Reading reading) {
    RowLayout layout = writer.layout;
    TableWrites writes = transaction.writes.of(layout.table());
    int[] untouched = new int[rows.size()];
    int[] deleted = new int[rows.size()];
    int untouchedCount = 0;
    int deletedCount = 0;
    Set<Key> keys = new HashSet<>();
    for (int row = 0; row < rows.size(); row++) {
      Key key = writes.key(rows, row);
      Write.Kind last = writes.lastWrite(key);
      if (last == Write.Kind.UPSERT || !keys.add(key)) {
        throw new KeyCodec(layout.table()).duplicate(rows, row);
      } else if (last == null) {
        untouched[untouchedCount++] = row;
      } else {
        deleted[deletedCount++] = row;
      }
    }
    Snapshot readAt = reading.view().snapshot();
    if (untouchedCount > 0) {
      Batch fresh = rows.select(untouched, untouchedCount);
      if (!transaction.automatic) {
        stored.find(fresh, reading.over(null), existing -> {
          throw new KeyCodec(layout.table()).duplicate(existing, existing.position(0));
        });
      }
      writes.rows(layout, Write.Kind.INSERT, readAt, untouchedCount).append(fresh);
    }
    if (deletedCount > 0) {
      writes
          .rows(layout, Write.Kind.UPSERT, readAt, deletedCount)
          .append(rows.select(deleted, deletedCount));
    }
  }
}
