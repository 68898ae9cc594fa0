package io.bennu.cluster.read;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;
import io.bennu.cluster.wire.Calls;
import io.bennu.cluster.wire.Service;
import io.bennu.engine.block.FetchedRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.scan.RowSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the ranges of a {@link RowRequest} to their end, region after region. One thread at a time.
 */
public final class RowFetch implements RowSource, ReadAhead.Trips<Rows> {
  private static final int GROWTH = 4;

  private final Table table;
  private final boolean reverse;
  private final Remainder left;
  private int maxRows;
  private long bytesRead;
  private long regionBytes;
  private int replyBytes;

  /** {@code name} is that of the table's regions. */
  public RowFetch(Calls calls, Table table, String name, RowRequest request) {
    this.table = table;
    this.reverse = request.reverse();
    this.left = new Remainder(calls, name, request);
    this.maxRows = request.maxRows();
  }

  @Override
  public @Nullable Rows next() {
    Rows rows = null;
    while (rows == null && !isDone()) {
      rows = ask();
    }
    return rows;
  }

  @Override
  public boolean isDone() {
    return left.isEmpty();
  }

  /** One round trip, which may give no rows. */
  public @Nullable Rows ask() {
    ByteReader reply = left.ask(Service.READ, maxRows, out -> {});
    maxRows = Math.min(Batch.MAX_ROWS, maxRows * GROWTH);
    replyBytes = reply.array().length;
    int count = Bytes.getInt(reply.array(), reply.skip(Integer.BYTES));
    Rows rows = count == 0 ? null : FetchedRows.read(table, reply, count, reverse);
    left.pass(reply);
    bytesRead += reply.getLong();
    regionBytes = reply.getLong();
    return rows;
  }

  @Override
  public ReadAhead.Reply<Rows> trip() {
    Rows rows = ask();
    return rows == null
        ? new ReadAhead.Reply<>(List.of(), 0, 0)
        : new ReadAhead.Reply<>(List.of(rows), rows.count(), replyBytes);
  }

  /** Of keys and values, so far. */
  public long bytesRead() {
    return bytesRead;
  }

  /** The size of the region that answered last. A request for a state is not told it. */
  public long regionBytes() {
    return regionBytes;
  }
}
