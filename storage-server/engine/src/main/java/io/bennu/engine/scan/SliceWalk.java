package io.bennu.engine.scan;

import io.bennu.api.key.KeySelection;
import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import org.jspecify.annotations.Nullable;

/** The slices of an ordered scan, piece after piece, with the rows that the read does not see. */
public final class SliceWalk {
  private static final int GROWTH = 4;
  private static final int NANOS_PER_CHANGE = 30;

  private final int pieceCount;
  private final SlicedReader reader;
  private int nextPiece;
  private boolean inPiece;
  private int maxRows;

  /** Points are visited in the order given. */
  public SliceWalk(ScanContext scan, KeySelection keys) {
    TableScan pieces = Scans.whole(scan, keys);
    pieceCount = pieces.pieceCount();
    reader = (SlicedReader) pieces.newReader();
    maxRows = (int) Math.max(1, Math.min(Batch.MAX_ROWS, scan.rowGoal()));
  }

  /** Null at the end. */
  public @Nullable Slice next() {
    while (inPiece || nextPiece < pieceCount) {
      if (!inPiece) {
        reader.open(nextPiece++);
      }
      Slice slice = reader.nextSlice(maxRows);
      inPiece = slice != null;
      if (slice != null) {
        maxRows = Math.min(Batch.MAX_ROWS, maxRows * GROWTH);
        return slice;
      }
    }
    return null;
  }

  /** Tells of the changes that reading the latest slice had to look at. */
  public void charge(long steps) {
    if (steps > 0) {
      reader.accept(steps * NANOS_PER_CHANGE);
    }
  }
}
