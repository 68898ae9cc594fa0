package io.bennu.rpc;

import io.bennu.api.Cursor;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchCodec;
import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Cuts a cursor's rows into packets. */
final class RowStream {
  /** A packet is sent once it holds this much. */
  static final int PACKET_BYTES = 256 << 10;

  /**
   * A larger batch is sent in parts, down to single rows. A packet then stays below 512 KB, from
   * where G1 may give the client's array whole regions of its own.
   */
  private static final int MAX_BATCH_BYTES = 224 << 10;

  /** A packet that has held rows for this long is sent without waiting for more. */
  private static final long MAX_DELAY_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

  private final long id;
  private final Cursor cursor;
  private @Nullable Batch unsent;
  private int sentRows;

  /** How many rows to try for the next part of the same batch. */
  private int partRows;

  private long credit;
  private long rowsWritten;

  RowStream(long id, Cursor cursor) {
    this.id = id;
    this.cursor = cursor;
  }

  long id() {
    return id;
  }

  boolean hasCredit() {
    return credit > 0;
  }

  void addCredit(long packets) {
    credit += packets;
  }

  /**
   * Writes a packet's worth of batches, and returns whether the cursor has ended. If it fails, the
   * whole batches written before that remain.
   */
  boolean fill(ByteWriter out, Canceller canceller) {
    long firstRowsAt = 0;
    for (boolean first = true; out.size() < PACKET_BYTES; first = false) {
      if (!first) {
        canceller.check();
      }
      Batch batch = unsent == null ? cursor.next() : unsent;
      if (batch == null) {
        return true;
      }
      Batch part = nextPart(batch);
      write(part, out);
      rowsWritten += part.rowCount();
      if (first) {
        firstRowsAt = System.nanoTime();
      } else if (System.nanoTime() - firstRowsAt > MAX_DELAY_NANOS) {
        break;
      }
    }
    if (rowsWritten == 1 && unsent == null) {
      // One large row is mostly all that there is, and saying so spares the client a round trip.
      unsent = cursor.next();
      return unsent == null;
    }
    return false;
  }

  private static void write(Batch batch, ByteWriter out) {
    int start = out.size();
    try {
      BatchCodec.write(batch, out);
    } catch (RuntimeException | Error e) {
      out.truncate(start);
      throw e;
    }
  }

  private Batch nextPart(Batch batch) {
    int count = Math.min(sentRows == 0 ? Batch.MAX_ROWS : partRows, batch.rowCount() - sentRows);
    Batch part = count == batch.rowCount() ? batch : slice(batch, count);
    for (long bytes; count > 1 && (bytes = part.byteSize()) > MAX_BATCH_BYTES; ) {
      // A little fewer than should fit, since rows differ.
      count = (int) Math.max(1, count * (MAX_BATCH_BYTES * 7L / 8) / bytes);
      part = slice(batch, count);
    }
    partRows = Math.min(Batch.MAX_ROWS, count + (count + 15) / 16);
    boolean done = sentRows + count == batch.rowCount();
    unsent = done ? null : batch;
    sentRows = done ? 0 : sentRows + count;
    return part;
  }

  private Batch slice(Batch batch, int count) {
    int[] positions = new int[count];
    for (int row = 0; row < count; row++) {
      positions[row] = batch.position(sentRows + row);
    }
    return batch.select(positions, count);
  }

  /** Never throws, since the cursor's request may have been answered already. */
  void close() {
    try {
      cursor.close();
    } catch (RuntimeException | Error e) {
      StorageServer.LOG.log(Level.ERROR, "Cannot close a cursor", e);
    }
  }
}
