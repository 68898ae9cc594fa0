package io.bennu.exec.run;

import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.spill.Footprint;
import org.jspecify.annotations.Nullable;

/** Cuts batches of long values into smaller ones, so that whoever copies them needs little room. */
public final class Splitter extends Stage.Step {
  private @Nullable Batch large;
  private int next;

  private Splitter(PieceReader input) {
    super(input);
  }

  public static TableScan over(TableScan input) {
    return Stage.over(input, false, Splitter::new);
  }

  /** For batches that pick from a structure of some size: only long rows need a splitter. */
  public static TableScan ifLong(TableScan input, long bytes, long rows) {
    return Footprint.hasLongRows(bytes, rows) ? over(input) : input;
  }

  @Override
  public @Nullable Batch next() {
    Batch rows = large;
    if (rows == null) {
      rows = input.next();
      if (rows == null
          || mostBytes(rows) <= Batches.MAX_BYTES
          || rows.byteSize() <= Batches.MAX_BYTES) {
        return rows;
      }
      next = 0;
    }
    int from = next;
    for (long bytes = 0; next < rows.rowCount() && bytes < Batches.MAX_BYTES; next++) {
      bytes += Vectors.rowBytes(rows, rows.position(next));
    }
    large = next < rows.rowCount() ? rows : null;
    return Batches.slice(rows, from, next);
  }

  /** A bound on the size of the text and binary values that needs no look at any row. */
  private static long mostBytes(Batch rows) {
    long bytes = 0;
    for (int column = 0; column < rows.width(); column++) {
      if (rows.column(column) instanceof BytesVector vector) {
        long entries = (long) vector.offsets()[vector.entryCount()] - vector.offsets()[0];
        bytes += vector.codes() == null ? entries : entries * rows.rowCount();
      }
    }
    return bytes;
  }
}
