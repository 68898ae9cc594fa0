package io.bennu.cluster.write;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.node.Handler;
import io.bennu.cluster.row.CellFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Stores as many of a transaction's rows as lie in one region.
 *
 * <pre>
 * request  transaction (8), force (1), whether it may have stored some of the rows before (1), the
 *          families' names, and then rows in ascending order
 * row      [its own id (8), if the transaction is 0]; its key, and for each family its cell, which
 *          may be empty, each with a length
 * reply    the number of rows stored
 * </pre>
 */
public final class RegionWrites implements Handler {
  private final RepeatedWrites writes;

  private final BiConsumer<Region, List<Key>> written;

  /** {@code written} is told of the rows after each try to store them. */
  public RegionWrites(RepeatedWrites writes, BiConsumer<Region, List<Key>> written) {
    this.written = written;
    this.writes = writes;
  }

  @Override
  public void answer(Region region, ByteReader request, ByteWriter reply) {
    long transaction = request.getLong();
    boolean force = request.getBoolean();
    boolean adding = request.getBoolean();
    List<String> families = request.getList(ByteReader::getString);
    List<Cell> cells = new ArrayList<>();
    List<Key> rows = new ArrayList<>();
    while (request.hasMore()) {
      long id = transaction == TableCells.SETTLED ? request.getLong() : transaction;
      byte[] key = request.getBytes();
      if (Key.wrap(key).compareTo(region.range().end()) >= 0) {
        break;
      }
      rows.add(Key.wrap(key));
      for (String family : families) {
        byte[] value = request.getBytes();
        if (value.length > 0) {
          cells.add(new Cell(key, family, CellFormat.qualifier(), id, value));
        }
      }
    }
    if (!cells.isEmpty()) {
      try {
        if (transaction == TableCells.SETTLED) {
          writes.putSettled(region, cells, force);
        } else {
          writes.put(region, cells, force, adding);
        }
      } finally {
        written.accept(region, rows);
      }
    }
    reply.putCount(rows.size());
  }
}
