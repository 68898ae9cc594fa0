package io.bennu.exec.run;

import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.hash.KeyTable;
import org.jspecify.annotations.Nullable;

/** Rows that are all in memory, as pieces that threads can share. */
public final class Slices {
  public static final TableScan NONE = of(0, (from, to) -> new Batch(new Vector[0], 0));

  private static final int ROWS_PER_PIECE = 16 * Batch.MAX_ROWS;

  private Slices() {}

  /** A batch of any size, without a selection. */
  public static TableScan of(Batch rows) {
    return of(rows.rowCount(), (from, to) -> Gather.range(rows, from, to));
  }

  public static TableScan of(int count, KeyTable.Keys rows) {
    return of(count, Batch.MAX_ROWS, rows);
  }

  public static TableScan of(int count, int batchRows, KeyTable.Keys rows) {
    return new Stage((count + ROWS_PER_PIECE - 1) / ROWS_PER_PIECE, false, () -> new PieceReader() {
      private int next;
      private int end;

      @Override
      public void open(int piece) {
        next = piece * ROWS_PER_PIECE;
        end = Math.min(count, next + ROWS_PER_PIECE);
      }

      @Override
      public @Nullable Batch next() {
        int from = next;
        next = Math.min(end, from + batchRows);
        return from == end ? null : rows.slice(from, next);
      }
    });
  }
}
