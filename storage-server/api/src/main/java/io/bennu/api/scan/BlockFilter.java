package io.bennu.api.scan;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.Batch;

/** Lets a scan pass over a block of rows by its statistics. Any thread may call it. */
public interface BlockFilter {
  /** False only if the caller would discard every row of such a block. */
  boolean mayMatch(Statistics block);

  /**
   * The same filter for an input. Each column is the input's column given for it, if that is not
   * negative.
   */
  default BlockFilter through(int[] sources) {
    return block -> mayMatch(new Statistics() {
      @Override
      public long min(int column) {
        return sources[column] < 0 ? Long.MIN_VALUE : block.min(sources[column]);
      }

      @Override
      public long max(int column) {
        return sources[column] < 0 ? Long.MAX_VALUE : block.max(sources[column]);
      }

      @Override
      public boolean hasNulls(int column) {
        return sources[column] < 0 || block.hasNulls(sources[column]);
      }
    });
  }

  /**
   * Bounds on the values other than NULL of each requested column, by its index in the request: on
   * the stored long, or on {@link Bytes#prefix} of the stored bytes. Min exceeds max if there is
   * none.
   */
  interface Statistics {
    long min(int column);

    long max(int column);

    /** True unless the column is known to hold no NULL. */
    default boolean hasNulls(int column) {
      return true;
    }

    /** For EXPLAIN ANALYZE, as is the next; 0 if it is not known. */
    default int rowCount() {
      return 0;
    }

    /** About the {@link Batch#byteSize} of the requested columns. */
    default long valueBytes() {
      return 0;
    }
  }
}
