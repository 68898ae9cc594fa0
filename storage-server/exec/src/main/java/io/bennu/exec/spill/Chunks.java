package io.bennu.exec.spill;

import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import java.util.function.ObjLongConsumer;

/** Cuts batches into parts of about a given size. */
public final class Chunks {
  private Chunks() {}

  /**
   * Gives the rows in order, at most {@link Batch#MAX_ROWS} at a time, with their
   * {@link Batch#byteSize}. Only a single row takes more than one and a half times the wanted size.
   */
  public static void forEach(Batch rows, long wantedBytes, ObjLongConsumer<Batch> action) {
    int count = rows.rowCount();
    if (count == 0) {
      return;
    }
    long bytes = rows.byteSize();
    if (count == 1 || (count <= Batch.MAX_ROWS && bytes <= wantedBytes + wantedBytes / 2)) {
      action.accept(rows, bytes);
      return;
    }
    int step = (int) Math.min(Batch.MAX_ROWS, Math.max(1, count * wantedBytes / (bytes + 1)));
    Batch listed = rows.selection() == null ? rows.select(Batches.upTo(count), count) : rows;
    for (int from = 0; from < count; from += step) {
      forEach(Batches.slice(listed, from, Math.min(count, from + step)), wantedBytes, action);
    }
  }
}
