package io.bennu.avatica.stock;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.ServedConnection;
import io.bennu.jdbc.session.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** Cuts one result into frames. Only the last can be empty, and the latest can be sent again. */
final class Frames {
  /** About what a cell takes on the wire, apart from its text. */
  private static final long CELL_BYTES = 12;

  private final Rows rows;
  private final ClientKind client;
  private final WireType[] types;
  private final FrameSize size = new FrameSize();
  private final long maxRows;
  private @Nullable Batch batch;
  private int nextInBatch;
  private long offset;
  private Meta.@Nullable Frame latest;
  private @Nullable BennuException failure;

  /** A {@code maxRows} of 0 or less is no limit. */
  Frames(Rows rows, long maxRows, ClientKind client) {
    this.rows = rows;
    this.client = client;
    this.maxRows = maxRows > 0 ? maxRows : Long.MAX_VALUE;
    types = new WireType[rows.shape().width()];
    Arrays.setAll(types, column -> WireType.ofResult(rows.shape().type(column), client));
  }

  Meta.Frame at(long askedOffset, int askedRows) {
    if (latest != null && askedOffset == latest.offset) {
      return latest;
    } else if (failure != null) {
      throw failure;
    } else if (askedOffset != offset) {
      throw SqlError.BAD_CURSOR_STATE.with(
          "The fetch asks for offset %d, but the next row is at %d. Rows can only be read in order."
              .formatted(askedOffset, offset));
    }
    try {
      latest = next(client.frameRows(askedRows));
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
    List<Object> frame = new ArrayList<>();
    long bytes = 0;
    Batch from = current();
    for (; from != null && frame.size() < mostRows && !size.isFull(bytes); from = current()) {
      int position = from.position(nextInBatch++);
      @Nullable Object[] row = new Object[types.length];
      for (int i = 0; i < row.length; i++) {
        row[i] = types[i].serial(from.column(i).box(rows.shape().type(i), position));
        bytes += bytes(row[i]);
      }
      frame.add(Arrays.asList(row));
      offset++;
    }
    return new Meta.Frame(start, from == null, frame);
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

  private static long bytes(@Nullable Object value) {
    if (value instanceof String text) {
      return CELL_BYTES + text.length();
    } else if (value instanceof List<?> elements) {
      return CELL_BYTES + elements.stream().mapToLong(Frames::bytes).sum();
    }
    return value instanceof byte[] binary ? CELL_BYTES + binary.length : CELL_BYTES;
  }

  void close() {
    batch = null;
    rows.close();
  }
}
