package io.bennu.engine.scan;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.ScanRequest;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.operator.Fragment;
import io.bennu.exec.run.BatchStream;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sets of rows as one piece, for a {@link Fragment} in a region. It can be read once. */
public final class BlockScan extends BatchStream {
  private final RowSource blocks;
  private final SliceReader reader;
  private final List<Column> columns;
  private final List<Column> stored;
  private final boolean reverse;

  /** The blocks come in the request's direction. */
  public BlockScan(ScanRequest request, Visibility visibility, RowSource blocks) {
    this.blocks = blocks;
    this.columns = request.columns();
    this.stored = Lists.filter(columns, column -> column.id() != Fragment.STORED_KEY.id());
    this.reader = new SliceReader(stored, visibility, nanos -> {});
    this.reverse = request.direction() == Plan.Direction.REVERSE;
  }

  @Override
  public @Nullable Batch next() {
    for (Rows rows = blocks.next(); rows != null; rows = blocks.next()) {
      int count = rows.count();
      int[] order = reverse ? IntStream.range(0, count).map(i -> count - 1 - i).toArray() : null;
      Batch batch = reader.read(new Slice(List.of(rows), count, order));
      if (batch != null) {
        return stored.size() == columns.size() ? batch : withKeys(batch, rows);
      }
    }
    return null;
  }

  private Batch withKeys(Batch batch, Rows rows) {
    int[] numbers = IntStream.range(0, rows.count()).map(rows::row).toArray();
    Vector keys = new Gather().pick(rows.keys(), numbers, numbers.length);
    return Batches.withColumns(batch, columns.size(), index -> {
      int at = stored.indexOf(columns.get(index));
      return at < 0 ? keys : batch.column(at);
    });
  }
}
