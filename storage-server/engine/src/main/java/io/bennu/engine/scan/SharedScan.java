package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Column;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.Tablet;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads rows that lie in a cluster. */
final class SharedScan implements TableScan {
  /** A guess that errs towards seeking, as a region may be of any size. */
  private static final long ROWS_PER_REGION = 1 << 20;

  private final ScanContext scan;
  private final SharedPieces pieces;
  private final IntFunction<RowSource> sources;
  private final long rowEstimate;

  /** {@code state} is as for a {@link SharedRows.Read}. */
  SharedScan(ScanContext scan, SharedRows rows, KeySelection keys, @Nullable List<Column> state) {
    this.scan = scan;
    this.pieces =
        SharedPieces.of(scan, rows, keys, state, scan.request().direction() != Plan.Direction.ANY);
    this.sources = SharedPieces.isOneKey(keys)
        ? index -> rows.read(pieces.reads().get(index))
        : rows.readAhead(pieces.reads(), pieces.merged());
    this.rowEstimate = keys instanceof KeySelection.Points points
        ? points.keys().size()
        : ROWS_PER_REGION * pieces.reads().size();
  }

  @Override
  public int pieceCount() {
    return pieces.count();
  }

  @Override
  public long rowEstimate() {
    return rowEstimate;
  }

  @Override
  public PieceReader newReader() {
    return new SlicedReader(scan) {
      private @Nullable Merger merger;

      @Override
      public void open(int piece) {
        merger = new Merger(
            pieces.open(piece, sources), scan.reverse(), scan.rowKeys().saltBytes());
      }

      @Override
      @Nullable
      Slice nextSlice(int rowLimit) {
        return requireNonNull(merger).next(rowLimit);
      }

      @Override
      @Nullable
      Tablet currentTablet() {
        return null;
      }
    };
  }
}
