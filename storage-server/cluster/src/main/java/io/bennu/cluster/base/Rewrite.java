package io.bennu.cluster.base;

import java.util.List;

/** Decides what one flush or compaction of one family of a region writes. One thread. */
public interface Rewrite {
  /** Which of the family's cells it is shown. The memstore has more in any case. */
  enum Scope {
    FLUSH,
    SOME_FILES,
    ALL_FILES
  }

  /**
   * Returns what is to stay of the cells that it has of one row, in their order. Only values may
   * change. The region may hold more cells of the row and the family, outside this compaction.
   */
  List<Cell> row(List<Cell> cells);

  /** Called after the last row, before the result takes effect. If it throws, none does. */
  void finish();

  /** Called last, whether or not it has finished. */
  default void close() {}
}
