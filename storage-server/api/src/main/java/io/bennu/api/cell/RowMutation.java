package io.bennu.api.cell;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Edits to one row of a raw table, applied in order. Each sees those before it.
 *
 * @param row the row's key, not empty
 * @param edits applied if there is no condition, or if it holds
 * @param otherwise applied if it does not
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record RowMutation(
    byte[] row, @Nullable CellCondition condition, List<CellEdit> edits, List<CellEdit> otherwise) {
  /** Without a condition. */
  public RowMutation(byte[] row, List<CellEdit> edits) {
    this(row, null, edits, List.of());
  }

  /** About how many bytes the cells take that these may write, each with its row's key. */
  public static long byteSize(List<RowMutation> rows) {
    long bytes = 0;
    for (RowMutation row : rows) {
      bytes += row.byteSizeOf(row.edits) + row.byteSizeOf(row.otherwise);
      bytes += row.condition == null ? 0 : row.condition.value().length;
    }
    return bytes;
  }

  private long byteSizeOf(List<CellEdit> some) {
    long bytes = 0;
    for (CellEdit edit : some) {
      bytes += 2L * Long.BYTES + row.length + edit.qualifier().length + edit.value().length;
    }
    return bytes;
  }
}
