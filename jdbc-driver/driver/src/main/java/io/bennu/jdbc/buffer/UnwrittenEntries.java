package io.bennu.jdbc.buffer;

import io.bennu.api.Cursor;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An index's stored entries, without those of the rows that the transaction has written. */
final class UnwrittenEntries implements Cursor {
  private final Cursor stored;
  private final OwnWrites.Layer table;
  private final List<Integer> rowKey;

  UnwrittenEntries(Cursor stored, OwnWrites.Layer table, List<Integer> rowKey) {
    this.stored = stored;
    this.table = table;
    this.rowKey = rowKey;
  }

  @Override
  public @Nullable Batch next() {
    for (Batch entries = stored.next(); entries != null; entries = stored.next()) {
      Batch kept = unwritten(entries);
      if (kept.rowCount() > 0) {
        return kept;
      }
    }
    return null;
  }

  private Batch unwritten(Batch entries) {
    Batch keys = OwnEntries.rowKeys(entries, rowKey);
    int[] kept = new int[entries.rowCount()];
    int count = 0;
    for (int row = 0; row < kept.length; row++) {
      kept[count] = entries.position(row);
      count += table.holds(keys, kept[count]) ? 0 : 1;
    }
    return Batches.keep(entries, kept, count);
  }

  @Override
  public void close() {
    stored.close();
  }
}
