package io.bennu.engine.scan;

import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.Rows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one batch. Their positions in it are those of the parts laid end to end.
 *
 * @param order the positions in the order wanted, or null if that is the order they are in
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Slice(List<Rows> parts, int size, int @Nullable [] order) {
  /** The most bytes, about, that a batch is filled to. */
  static final int MAX_BYTES = 4 << 20;

  static Slice of(Rows rows) {
    return new Slice(List.of(rows), rows.count(), null);
  }

  /** How many of these rows a batch may take, if it has room for {@code maxRows}. */
  static int room(Rows rows, int maxRows) {
    return Math.min(maxRows, 1 + MAX_BYTES / bytesPerRow(rows));
  }

  /** Changes count only once they are too large to fit a batch all together. */
  static int bytesPerRow(Rows rows) {
    ChangeList changes = rows.changes();
    return Math.max(
        Math.max(1, rows.block().bytesPerRow()),
        changes.dataBytes() > MAX_BYTES ? changes.largestChange() : 0);
  }

  public int position(int index) {
    return order == null ? index : order[index];
  }
}
