package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpillFile;
import io.bennu.exec.spill.SpilledRows;
import io.bennu.jdbc.buffer.Overflow;
import io.bennu.jdbc.buffer.RowLayout;
import io.bennu.planner.write.Returning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one statement, kept apart from the transaction until the statement has read all. The
 * first of many lie on disk.
 */
final class StagedRows implements AutoCloseable {
  private final Map<RowWriter, BatchBuilder> rows = new LinkedHashMap<>(4);
  private final @Nullable Returning returning;
  private final Overflow overflow;

  /** The dynamic cells that moved rows take along, to upsert last. */
  private final List<Carried> carried = new ArrayList<>(0);

  private Map<RowWriter, SpilledRows> spilled = Map.of();
  private @Nullable MemoryAccount disk;
  private @Nullable SpillFile file;

  private record Carried(RowLayout layout, List<Batch> rows) {}

  /** The rows as RETURNING is to see them. */
  final @Nullable HeldRows shown;

  StagedRows(@Nullable Returning returning, Overflow overflow) {
    this.overflow = overflow;
    this.returning = returning;
    shown = returning == null
        ? null
        : new HeldRows(returning.read().stream().map(Column::type).toList());
  }

  BatchBuilder rows(RowWriter writer) {
    return rows.computeIfAbsent(writer, unused -> writer.layout.newRows(1));
  }

  boolean isFull() {
    long bytes = 0;
    for (Map.Entry<RowWriter, BatchBuilder> entry : rows.entrySet()) {
      bytes += entry.getKey().layout.valueBytes(entry.getValue());
    }
    return overflow.isMuch(bytes);
  }

  /** Moves the rows so far to disk. The builders stay valid. */
  void spill() {
    if (file == null) {
      disk = overflow.newPart(() -> {});
      file = disk.newFile();
      spilled = new HashMap<>();
    }
    rows.forEach((writer, built) -> {
      spilled
          .computeIfAbsent(writer, unused -> new SpilledRows(requireNonNull(file)))
          .append(built.batch());
      built.truncate(0);
    });
  }

  /** The rows are kept as they are, unless others have gone to disk. */
  void carry(RowLayout layout, Batch cells) {
    SpilledRows onDisk = file == null ? null : new SpilledRows(file);
    if (onDisk != null) {
      onDisk.append(cells);
    }
    carried.add(new Carried(layout, onDisk == null ? List.of(cells) : onDisk.chunks()));
  }

  void forEachCarried(BiConsumer<RowLayout, Batch> action) {
    carried.forEach(cells -> cells.rows.forEach(batch -> action.accept(cells.layout, batch)));
  }

  @Override
  public void close() {
    if (disk != null) {
      disk.close();
    }
  }

  /** Gives the rows, with the inserts last so that they can take keys which the rest free. */
  void forEach(BiConsumer<RowWriter, Batch> action) {
    for (boolean inserts : new boolean[] {false, true}) {
      rows.forEach((writer, built) -> {
        if ((writer.kind == Write.Kind.INSERT) != inserts) {
          return;
        }
        SpilledRows first = spilled.get(writer);
        if (first != null) {
          first.chunks().forEach(chunk -> action.accept(writer, chunk));
        }
        if (built.rowCount() > 0) {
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
