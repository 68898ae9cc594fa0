package io.bennu.exec.join;

import io.bennu.api.vector.Batch;

/**
 * Right rows of a join, where those with the same key are chained.
 *
 * @param rows without a selection; they may be more than {@link Batch#MAX_ROWS}
 * @param nextRows for each row, the next one of its chain, or {@link #END}
 * @param unique whether no chain has two rows
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Chains(Batch rows, int[] nextRows, boolean unique) {
  static final int END = -1;
}
