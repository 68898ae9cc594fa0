package io.bennu.engine.scan;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.tablet.Tablet;
import io.bennu.exec.expr.ValueMemory;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Reads pieces slice by slice, starting with as few rows as the caller is likely to want. */
abstract class SlicedReader implements TableScan.PieceReader, LongConsumer {
  private static final int GROWTH = 4;

  private final ScanContext scan;
  private final SliceReader reader;
  private int maxRows;
  private @Nullable Slice latest;

  SlicedReader(ScanContext scan) {
    this.scan = scan;
    this.reader =
        new SliceReader(scan.request().columns(), scan.visibility(), this, scan.admission());
    this.maxRows = (int) Math.max(1, Math.min(Batch.MAX_ROWS, scan.rowGoal()));
  }

  /** From one to {@code rowLimit} rows of the open piece, or null at its end. */
  abstract @Nullable Slice nextSlice(int rowLimit);

  /** The tablet to blame for wasted time, if any. Called only after a slice was returned. */
  abstract @Nullable Tablet currentTablet();

  @Override
  public final void accept(long wastedNanos) {
    Tablet tablet = currentTablet();
    if (tablet != null) {
      scan.waste().accept(tablet, wastedNanos);
    }
  }

  @Override
  public final @Nullable Batch next() {
    for (Slice slice = nextSlice(maxRows); slice != null; slice = nextSlice(maxRows)) {
      maxRows = Math.min(Batch.MAX_ROWS, maxRows * GROWTH);
      latest = slice;
      if (slice.size() <= Slice.MAX_BYTES / ValueMemory.FREE_BYTES + 1) {
        noteLongRows(slice);
      }
      Batch batch = reader.read(slice);
      if (batch != null) {
        return batch;
      }
    }
    return null;
  }

  private void noteLongRows(Slice slice) {
    long bytes = 0;
    for (int i = 0; i < slice.parts().size(); i++) {
      Rows rows = slice.parts().get(i);
      bytes += (long) rows.count() * Slice.bytesPerRow(rows);
    }
    if (bytes > (long) ValueMemory.FREE_BYTES * slice.size()
        && Lists.any(
            scan.request().columns(),
            column -> !column.isKey() && !column.type().storedAsLong())) {
      scan.longRows().accept(bytes);
    }
  }

  @Override
  public final Batch compact(Batch some) {
    List<Rows> parts = requireNonNull(latest).parts();
    if (parts.size() > 1) {
      return some;
    }
    Rows all = parts.get(0);
    int[] numbers = new int[some.rowCount()];
    for (int row = 0; row < numbers.length; row++) {
      numbers[row] = all.row(some.position(row));
    }
    latest = Slice.of(all.with(numbers, numbers.length));
    return reader.readAll(latest);
  }
}
