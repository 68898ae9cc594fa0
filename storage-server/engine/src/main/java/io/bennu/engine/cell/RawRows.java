package io.bennu.engine.cell;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a raw table that have a cell: their keys, and the time of their newest cell. */
final class RawRows implements TableScan.PieceReader {
  private static final int GROWTH = 4;

  private final CellWalk walk;
  private final List<Column> columns;
  private final boolean wantsTime;
  private final BytesVectorBuilder keys = new BytesVectorBuilder(4);
  private final LongVectorBuilder times = new LongVectorBuilder(4);
  private int maxRows;

  /** Each column is the key or {@link PseudoColumns#ROW_TIMESTAMP}. */
  RawRows(CellWalk walk, List<Column> columns) {
    this.walk = walk;
    this.columns = columns;
    this.wantsTime = !columns.stream().allMatch(Column::isKey);
    this.maxRows = (int) Math.max(1, Math.min(Batch.MAX_ROWS, walk.goal));
  }

  @Override
  public void open(int piece) {}

  @Override
  public @Nullable Batch next() {
    keys.truncate(0);
    times.truncate(0);
    while (keys.size() < maxRows && walk.nextRow()) {
      int family = walk.nextCell();
      if (family >= 0) {
        walk.appendKeyPart(0, keys);
        long newest = 0;
        for (; wantsTime && family >= 0; family = walk.nextCell()) {
          newest = Math.max(newest, walk.families.get(family).timestamp(0));
        }
        times.append(newest);
      }
    }
    maxRows = Math.min(Batch.MAX_ROWS, maxRows * GROWTH);
    return keys.size() == 0
        ? null
        : Batch.lazy(
            columns.size(),
            keys.size(),
            index -> columns.get(index).isKey() ? keys.vector() : times.vector());
  }
}
