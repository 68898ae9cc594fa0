package io.bennu.api.scan;

import io.bennu.api.vector.Batch;
import org.jspecify.annotations.Nullable;

/**
 * A scan cut into pieces of some tens of thousands of rows. The rows of piece 0, then of piece 1
 * and so on are in the requested direction. A small scan has one piece, or none.
 */
public interface TableScan {
  int pieceCount();

  /** About how many rows there are. It reads none of them. */
  default long rowEstimate() {
    return 16L * Batch.MAX_ROWS * pieceCount();
  }

  /** A reader for one thread. It reuses its buffers from piece to piece. */
  PieceReader newReader();

  /** Reads the pieces that it is pointed at. */
  interface PieceReader {
    /** Moves to the start of a piece. */
    void open(int piece);

    /**
     * Returns at least one row, or null at the end of the piece. The batch is valid until the next
     * call on this reader, loads its columns lazily, and may have a selection in any order.
     */
    @Nullable
    Batch next();

    /**
     * Some rows of the latest batch, perhaps at other positions, so that columns are loaded for
     * those rows alone. The result takes the place of that batch.
     */
    default Batch compact(Batch some) {
      return some;
    }
  }
}
