package io.bennu.avatica.stock;

import io.bennu.api.vector.Batch;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A frame's rows as lists of values, which Jackson writes. */
final class JsonRows implements FrameRows {
  /** About what a cell takes on the wire, apart from its text. */
  private static final long CELL_BYTES = 12;

  private final WireColumns columns;
  private final List<Object> rows = new ArrayList<>();
  private long bytes;

  JsonRows(WireColumns columns) {
    this.columns = columns;
  }

  @Override
  public void add(Batch batch, int position) {
    @Nullable Object[] row = new Object[columns.width()];
    for (int i = 0; i < row.length; i++) {
      row[i] = columns.serial(batch, i, position);
      bytes += bytes(row[i]);
    }
    rows.add(row);
  }

  private static long bytes(@Nullable Object value) {
    if (value instanceof String text) {
      return CELL_BYTES + text.length();
    } else if (value instanceof List<?> elements) {
      return CELL_BYTES + elements.stream().mapToLong(JsonRows::bytes).sum();
    }
    return value instanceof byte[] binary ? CELL_BYTES + binary.length : CELL_BYTES;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public Iterator<Object> iterator() {
    return rows.iterator();
  }
}
