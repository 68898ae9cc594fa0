package io.bennu.cluster.read;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.node.Handler;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.engine.block.FetchedRows;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Answers a {@link RowRequest} as far as one region can. It keeps nothing between requests, so a
 * scan goes on wherever its next key lies by then.
 *
 * <pre>
 * reply  the bound up to which it has read, the bytes read (8), the region's bytes (8),
 *        the number of rows (4), the rows as {@link FetchedRows}
 * </pre>
 */
public final class RegionRows implements Handler {
  private static final int MAX_BYTES = 1 << 20;

  private final Decisions decisions;

  public RegionRows(Decisions decisions) {
    this.decisions = decisions;
  }

  @Override
  public void answer(Region region, ByteReader request, ByteWriter reply) {
    answer(region, RowRequest.read(request), reply);
  }

  public void answer(Region region, RowRequest request, ByteWriter reply) {
    Set<Long> forgotten = new HashSet<>();
    while (true) {
      HeldCells cells = new HeldCells(request);
      Key reached = read(region, request, cells);
      Map<Long, Long> decided =
          cells.tentative().isEmpty() ? Map.of() : decisions.of(cells.tentative());
      int known = forgotten.size();
      decided.forEach((transaction, outcome) -> {
        if (outcome == Oracle.FORGOTTEN) {
          forgotten.add(transaction);
        }
      });
      // Such cells may have been settled since they were read. If they are read again, they failed.
      if (forgotten.size() == known) {
        RowRequest.putKey(reached, reply);
        reply.putLong(cells.byteSize());
        reply.putLong(region.byteSize());
        int countAt = reply.reserve(Integer.BYTES);
        int count = cells.write(decided, reply);
        Bytes.setInt(reply.array(), countAt, count);
        return;
      }
    }
  }

  /** Returns the bound of what is still to read. */
  private static Key read(Region region, RowRequest request, HeldCells cells) {
    List<String> families =
        request.families().stream().map(RowRequest.Family::name).toList();
    List<KeyRange> ranges = request.ranges();
    boolean reverse = request.reverse();
    for (int i = 0; i < ranges.size(); i++) {
      KeyRange range = ranges.get(reverse ? ranges.size() - 1 - i : i).within(region.range());
      if (range == null) {
        break;
      }
      try (RowReader reader =
          region.scan(range, reverse, families, request.since().firstTransaction())) {
        while (reader.next()) {
          cells.add(reader);
          if (cells.rowCount() == request.maxRows() || cells.byteSize() >= MAX_BYTES) {
            return reverse ? cells.lastKey() : KeyRange.only(cells.lastKey()).end();
          }
        }
      }
    }
    return reverse
        ? Key.max(region.range().start(), ranges.get(0).start())
        : Key.min(region.range().end(), ranges.get(ranges.size() - 1).end());
  }
}
