package io.bennu.jdbc.session;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.jdbc.buffer.WriteBuffer;
import io.bennu.planner.write.Returning;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The rows of one statement, kept apart from the transaction until the statement has read all. */
final class StagedRows {
  private final Map<RowWriter, BatchBuilder> rows = new LinkedHashMap<>(4);
  private final @Nullable Returning returning;

  /** The rows as RETURNING is to see them. */
  final @Nullable HeldRows shown;

  StagedRows(@Nullable Returning returning) {
    this.returning = returning;
    shown = returning == null
        ? null
        : new HeldRows(returning.read().stream().map(Column::type).toList());
  }

  BatchBuilder rows(RowWriter writer) {
    return rows.computeIfAbsent(writer, unused -> writer.layout.newRows(1));
  }

  void checkSize() {
    long bytes = 0;
    for (Map.Entry<RowWriter, BatchBuilder> entry : rows.entrySet()) {
      bytes += entry.getKey().layout.valueBytes(entry.getValue());
    }
    WriteBuffer.checkSize(bytes, 0);
  }

  /** Gives the rows, with the inserts last so that they can take keys which the rest free. */
  void forEach(BiConsumer<RowWriter, Batch> action) {
    for (boolean inserts : new boolean[] {false, true}) {
      rows.forEach((writer, built) -> {
        if ((writer.kind == Write.Kind.INSERT) == inserts && built.rowCount() > 0) {
          action.accept(writer, built.batch());
        }
      });
    }
  }

  /** Shows RETURNING a row that has these columns. */
  void show(List<Column> columns, @Nullable Object[] values) {
    if (returning == null || shown == null) {
      return;
    }
    BatchBuilder out = shown.tail();
    for (int i = 0; i < returning.read().size(); i++) {
      Column column = returning.read().get(i);
      out.column(i).appendValue(column.type(), values[columns.indexOf(column)]);
    }
    out.endRow();
  }

  /**
   * Shows RETURNING the writer's last rows.
   *
   * @param source the rows that they were made from, or null if they came from VALUES
   */
  void showLast(RowWriter writer, int count, @Nullable Batch source) {
    if (returning == null || shown == null) {
      return;
    }
    Batch written = rows(writer).batch();
    for (int row = 0; row < count; row++) {
      BatchBuilder out = shown.tail();
      for (int i = 0; i < returning.read().size(); i++) {
        Column column = returning.read().get(i);
        int slot = writer.layout.slot(column);
        if (slot >= 0) {
          out.column(i).append(written.column(slot), written.size() - count + row);
        } else if (source == null || returning.before().isEmpty()) {
          out.column(i).appendValue(column.type(), column.defaultValue());
        } else {
          out.column(i).append(source.column(returning.before().get(i)), source.position(row));
        }
      }
      out.endRow();
    }
  }
}
