package io.bennu.cluster.read;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.node.Handler;
import io.bennu.engine.block.FetchedRows;
import java.util.List;
import java.util.Map;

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
  private final RegionHorizons horizons;

  public RegionRows(Decisions decisions, RegionHorizons horizons) {
    this.horizons = horizons;
    this.decisions = decisions;
  }

  @Override
  public void answer(Region region, ByteReader request, ByteWriter reply) {
    answer(region, RowRequest.read(request), reply);
  }

  public void answer(Region region, RowRequest request, ByteWriter reply) {
    HeldCells[] cells = new HeldCells[1];
    Key[] reached = new Key[1];
    Map<Long, Long> decided = decisions.after(() -> {
      cells[0] = new HeldCells(request);
      reached[0] = read(region, request, cells[0]);
      return cells[0].tentative();
    });
    horizons.require(region, request.since().snapshot(), request.since().needs());
    RowRequest.putKey(reached[0], reply);
    reply.putLong(cells[0].byteSize());
    reply.putLong(region.byteSize());
    int countAt = reply.reserve(Integer.BYTES);
    int count = cells[0].write(decided, reply);
    Bytes.setInt(reply.array(), countAt, count);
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
