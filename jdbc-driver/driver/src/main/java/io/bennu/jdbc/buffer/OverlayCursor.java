package io.bennu.jdbc.buffer;

import io.bennu.api.Cursor;
import io.bennu.api.catalog.Column;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Merges uncommitted rows into a scan of the store, in the scan's order. */
public final class OverlayCursor implements Cursor {
  /** Batches start small, since a LIMIT above may want only a few rows. */
  private static final int FIRST_BATCH_ROWS = 8;

  private final Cursor stored;
  private final @Nullable RowsBeneath leftOut;
  private final boolean ofIndex;
  private final PendingRows pending;
  private final List<Column> columns;
  private final KeyCodec codec;
  private final BatchBuilder out;
  private final ByteWriter storedKey = new ByteWriter(64);
  private int batchRows = FIRST_BATCH_ROWS;
  private @Nullable Batch batch;
  private int row;

  /**
   * The stored rows have these columns and types, of which the first are the key. Those of an index
   * have all of its columns.
   *
   * @param leftOut reads the stored rows that a filter left out, if a table is read with one
   */
  public OverlayCursor(
      List<Column> columns,
      List<DataType> types,
      KeyCodec codec,
      Cursor stored,
      @Nullable RowReader leftOut,
      OwnWrites.Layer layer,
      PendingRows pending) {
    OwnWrites.Layer owner = layer.owner();
    this.ofIndex = owner != null;
    this.stored = owner == null ? stored : new UnwrittenEntries(stored, owner, layer.rowKey());
    this.leftOut = leftOut == null ? null : new RowsBeneath(layer.writes(), columns, leftOut);
    this.pending = pending;
    this.columns = columns;
    this.codec = codec;
    this.out = new BatchBuilder(types, 1);
  }

  @Override
  public @Nullable Batch next() {
    out.truncate(0);
    while (out.rowCount() < batchRows) {
      if (batch == null || row == batch.rowCount()) {
        if (batch != null && out.rowCount() > 0 && pending.hasRow()) {
          batch = null;
          break;
        }
        Batch fetched = stored.next();
        batch = fetched;
        row = 0;
        if (fetched != null && out.rowCount() == 0 && order(fetched, fetched.rowCount() - 1) > 0) {
          batch = null;
          return fetched;
        }
      }
      if (batch != null) {
        mergeRow(batch);
      } else if (pending.hasRow()) {
        appendPending(null);
      } else {
        break;
      }
    }
    batchRows = Math.min(Batch.MAX_ROWS, batchRows * 4);
    return out.rowCount() == 0 ? null : out.batch();
  }

  /** Positive if the stored row comes before every pending row. */
  private int order(Batch rows, int storedRow) {
    if (!pending.hasRow()) {
      return 1;
    }
    storedKey.truncate(0);
    codec.encode(rows, rows.position(storedRow), storedKey);
    return pending.compareTo(storedKey);
  }

  private void mergeRow(Batch rows) {
    int order = order(rows, row);
    // A stored entry that is left is another row's, even if a unique index gives it the same key.
    if (order < 0 || (order == 0 && ofIndex)) {
      appendPending(null);
      return;
    }
    if (order == 0) {
      appendPending(rows);
    } else {
      for (int i = 0; i < columns.size(); i++) {
        out.column(i).append(rows.column(i), rows.position(row));
      }
      out.endRow();
    }
    row++;
  }

  /** Appends the current pending row, laid over the current row of {@code beneath} if given. */
  private void appendPending(@Nullable Batch beneath) {
    RowWrite write = pending.write();
    if (!write.isDelete()) {
      if (beneath != null) {
        write.appendRow(columns, out, beneath, beneath.position(row));
      } else if (leftOut != null) {
        leftOut.appendRow(pending, out);
      } else {
        write.appendRow(columns, out, null, 0);
      }
    }
    pending.advance();
  }

  @Override
  public void close() {
    stored.close();
  }
}
