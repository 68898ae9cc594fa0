package io.bennu.engine.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.ChangeColumns;
import io.bennu.api.plan.ChangeColumns.Image;
import io.bennu.api.plan.ChangeColumns.Operation;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.LongVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Version;
import io.bennu.engine.journal.Mark;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers changes, and lays them out in the columns that a scan asks for. */
final class ChangeBatch {
  private static final long FULL_BYTES = 4 << 20;

  /** The row is null for a TRUNCATE. */
  private record Change(Mark mark, @Nullable Rows row, RowReplay.Step step) {}

  private final ChangeLayout layout;
  private final List<Change> changes = new ArrayList<>();
  private long bytes;

  ChangeBatch(ChangeLayout layout) {
    this.layout = layout;
  }

  void add(Mark mark, Rows row, RowReplay.Step step) {
    changes.add(new Change(mark, row, step));
    bytes += row.block().keys().end(row.from()) - row.block().keys().start(row.from());
    bytes += byteSize(step.before()) + byteSize(step.after());
  }

  /** A TRUNCATE, or a bare position. */
  void addWithoutRow(Mark mark) {
    changes.add(new Change(mark, null, new RowReplay.Step(Operation.TRUNCATE, null, null)));
  }

  /** Counts a version once for neighbouring cells, which is enough to notice large values. */
  private static long byteSize(@Nullable Version @Nullable [] image) {
    long size = 0;
    for (int i = 0; image != null && i < image.length; i++) {
      Version cell = image[i];
      size += cell == null || (i > 0 && cell.equals(image[i - 1])) ? 0 : cell.byteSize();
    }
    return size;
  }

  boolean isEmpty() {
    return changes.isEmpty();
  }

  boolean isFull() {
    return bytes >= FULL_BYTES;
  }

  Batch build() {
    return Batch.lazy(layout.requested().size(), changes.size(), this::column);
  }

  private Vector column(int index) {
    Column column = layout.requested().get(index);
    VectorBuilder out = VectorBuilder.of(column.type(), changes.size());
    Column shown = layout.shown(index);
    if (shown == null) {
      changes.forEach(change -> appendFixed(column, change, out));
    } else if (shown.isKey()) {
      ColumnBuffer buffer = new ColumnBuffer();
      changes.forEach(
          change -> appendKey(shown, ChangeColumns.imageOf(column), change, buffer, out));
    } else {
      int cell = layout.cells().indexOf(shown);
      changes.forEach(
          change -> appendCell(shown, cell, ChangeColumns.imageOf(column), change, out));
    }
    return out.vector();
  }

  private void appendFixed(Column column, Change change, VectorBuilder out) {
    if (out instanceof BytesVectorBuilder text) {
      byte[] name = change.step.operation().name().getBytes(UTF_8);
      text.append(name, 0, name.length);
    } else {
      ((LongVectorBuilder) out).append(layout.value(column, change.mark));
    }
  }

  private static void appendKey(
      Column key, Image image, Change change, ColumnBuffer buffer, VectorBuilder out) {
    Rows row = change.row;
    if (row == null
        || image == Image.WRITTEN
        || (image == Image.BEFORE && change.step.before() == null)) {
      out.appendNull();
    } else {
      out.append(row.block().read(key, row, buffer), 0);
    }
  }

  private static void appendCell(
      Column column, int cell, Image image, Change change, VectorBuilder out) {
    @Nullable Version[] cells = image == Image.BEFORE ? change.step.before() : change.step.after();
    Version version = cells == null ? null : cells[cell];
    if (image == Image.WRITTEN) {
      ((LongVectorBuilder) out)
          .append(version != null && version.commit() == change.mark.commit() ? 1 : 0);
    } else if (version != null) {
      version.appendValue(column, out);
    } else {
      out.appendValue(column.type(), cells == null ? null : column.defaultValue());
    }
  }
}
