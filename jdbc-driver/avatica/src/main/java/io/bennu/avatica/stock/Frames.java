package io.bennu.avatica.stock;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.ServedConnection;
import io.bennu.jdbc.session.Rows;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** Cuts one result into frames. Only the last can be empty, and the latest can be sent again. */
final class Frames {
  private static final int FEW_ROWS_BYTES = 256;

  private final Rows rows;
  private final Client client;
  private final WireColumns columns;
  private final FrameSize size = new FrameSize();
  private final long maxRows;
  private @Nullable Batch batch;
  private int nextInBatch;
  private long offset;
  private Meta.@Nullable Frame latest;
  private @Nullable BennuException failure;

  /** A {@code maxRows} of 0 or less is no limit. */
  Frames(Rows rows, long maxRows, Client client) {
    this.rows = rows;
    this.client = client;
    this.maxRows = maxRows > 0 ? maxRows : Long.MAX_VALUE;
    columns = new WireColumns(rows.shape(), client.kind());
  }

  Meta.Frame at(long askedOffset, int askedRows, Serialization format) {
    if (format != client.format()) {
      throw SqlError.PROTOCOL_VIOLATION.with("Fetch a result in the format in which it was run.");
    } else if (latest != null && askedOffset == latest.offset) {
      return latest;
    } else if (failure != null) {
      throw failure;
    } else if (askedOffset != offset) {
      throw SqlError.BAD_CURSOR_STATE.with(
          "The fetch asks for offset %d, but the next row is at %d. Rows can only be read in order."
              .formatted(askedOffset, offset));
    }
    try {
      latest = next(client.kind().frameRows(askedRows));
      return latest;
    } catch (RuntimeException | VirtualMachineError e) {
      // It is kept, so that asking again cannot pass a cut-off result for a whole one.
      failure = ServedConnection.failure(e);
      close();
      throw failure;
    }
  }

  private Meta.Frame next(int mostRows) {
    size.begin();
    long start = offset;
    FrameRows frame = client.format().newRows(columns, expectedBytes());
    Batch from = current();
    while (from != null && offset - start < mostRows && !size.isFull(frame.bytes())) {
      frame.add(from, from.position(nextInBatch++));
      offset++;
      from = current();
    }
    return new Meta.Frame(start, from == null, frame);
  }

  /** A frame is much like the one before it, once they have stopped growing. */
  private int expectedBytes() {
    long before = latest == null ? 0 : ((FrameRows) latest.rows).bytes();
    return (int) (FEW_ROWS_BYTES + before + before / 64);
  }

  /** The batch that has the next row, or null at the end. */
  private @Nullable Batch current() {
    while (offset < maxRows && (batch == null || nextInBatch == batch.rowCount())) {
      nextInBatch = 0;
      batch = rows.next();
      if (batch == null) {
        return null;
      }
    }
    if (offset == maxRows) {
      close();
    }
    return batch;
  }

  /** Whether it still holds a scan. */
  boolean isOpen() {
    return batch != null;
  }

  void close() {
    batch = null;
    rows.close();
  }
}
