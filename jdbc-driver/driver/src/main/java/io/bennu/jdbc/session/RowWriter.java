package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.mapping.MappedKeys;
import io.bennu.api.mapping.MappedTables;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.jdbc.buffer.RowLayout;
import io.bennu.planner.schema.Relation;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds rows of one shape in columns, and refuses those that cannot be stored. */
final class RowWriter {
  /** At most what a key part takes beyond twice its bytes. */
  private static final int KEY_PART_OVERHEAD = 13;

  final Write.Kind kind;
  final List<Column> columns;
  final RowLayout layout;
  final ColumnWriter[] cells;
  private final TableName name;
  private final KeyCodec codec;

  /** The key parts of no fixed length, which alone can be NULL or make a key too long. */
  private final int[] variableParts;

  private final Fixed[] fixed;
  private final @Nullable MappedKeys mappedKeys;

  /** A value that a view requires, as it reads back once it is stored. */
  private record Fixed(int slot, @Nullable Object value) {}

  /**
   * @param guards what else the statement rests on
   * @param keyIsRead whether the key comes from a stored row, and so must stay as it is
   */
  RowWriter(
      Relation.Stored target,
      List<ObjectVersion> guards,
      Write.Kind kind,
      List<Column> columns,
      boolean phoenixMode,
      boolean keyIsRead) {
    this.kind = kind;
    this.columns = columns;
    name = target.name();
    layout = new RowLayout(target.table(), columns, target.via(), guards);
    cells = columns.stream()
        .map(
            column -> new ColumnWriter(name, column, phoenixMode && !(keyIsRead && column.isKey())))
        .toArray(ColumnWriter[]::new);
    codec = new KeyCodec(target.table());
    mappedKeys = MappedTables.isShown(target.table()) ? new MappedKeys(target.table()) : null;
    variableParts = IntStream.range(0, codec.partCount())
        .filter(part -> {
          DataType type = columns.get(part).type();
          return !type.storedAsLong() && type.category() != TypeKind.Category.TEMPORAL;
        })
        .toArray();
    fixed = IntStream.range(keyIsRead ? codec.partCount() : 0, columns.size())
        .filter(slot -> target.fixed().containsKey(columns.get(slot).id()))
        .mapToObj(slot ->
            fixed(slot, requireNonNull(target.fixed().get(columns.get(slot).id()))))
        .toArray(Fixed[]::new);
  }

  private Fixed fixed(int slot, Expr.Literal literal) {
    DataType type = columns.get(slot).type();
    VectorBuilder stored = VectorBuilder.of(type, 1);
    cells[slot].append(stored, literal.value());
    return new Fixed(slot, stored.vector().box(type, 0));
  }

  /** Whether a view limits the values that it may write. */
  boolean checksView() {
    return fixed.length > 0;
  }

  /** Call before appending a row's cells, and give the result to {@link #endRow}. */
  long startRow(BatchBuilder out) {
    long bytes = 0;
    for (int part : variableParts) {
      bytes += ((BytesVectorBuilder) out.column(part)).nextValue().size();
    }
    return bytes;
  }

  void endRow(BatchBuilder out, long start) {
    out.endRow();
    if (isDoubtfulKey(startRow(out) - start)) {
      checkKeys(out, out.rowCount() - 1);
    }
    if (checksView()) {
      checkView(out, out.rowCount() - 1);
    }
  }

  /** Whether a key with so many bytes in its variable parts may be one that cannot be stored. */
  private boolean isDoubtfulKey(long bytes) {
    return mappedKeys != null
        || (bytes == 0 && variableParts.length == codec.partCount())
        || 2 * bytes + (long) KEY_PART_OVERHEAD * codec.partCount() > KeyCodec.MAX_KEY_BYTES;
  }

  /** Appends these fields of a query's rows, which have the given types. */
  void appendRows(BatchBuilder out, Batch rows, List<Integer> fields, List<DataType> types) {
    for (int i = 0; i < cells.length; i++) {
      cells[i].append(out.column(i), rows, rows.column(fields.get(i)), types.get(fields.get(i)));
    }
    endRows(out, rows.rowCount());
  }

  /** Ends rows whose cells were appended column by column. */
  void endRows(BatchBuilder out, int count) {
    int first = out.rowCount();
    for (int row = 0; row < count; row++) {
      out.endRow();
    }
    if (variableParts.length > 0) {
      checkKeys(out, first);
    }
    checkView(out, first);
  }

  /** The key of a row whose first columns are the table's key. */
  Key key(Batch rows, int position) {
    ByteWriter key = new ByteWriter(32);
    codec.encode(rows, position, key);
    return Key.wrap(key.toArray());
  }

  private void checkKeys(BatchBuilder out, int firstRow) {
    Batch rows = out.batch();
    ByteWriter key = new ByteWriter(64);
    for (int row = firstRow; row < rows.size(); row++) {
      long bytes = 0;
      for (int part : variableParts) {
        BytesVector values = (BytesVector) rows.column(part);
        bytes += values.end(row) - values.start(row);
      }
      if (isDoubtfulKey(bytes)) {
        key.truncate(0);
        codec.encode(rows, row, key);
        if (mappedKeys != null) {
          mappedKeys.encode(rows, row);
        }
      }
    }
  }

  private void checkView(BatchBuilder out, int firstRow) {
    for (Fixed required : fixed) {
      Column column = columns.get(required.slot);
      Vector values = out.column(required.slot).vector();
      for (int row = firstRow; row < out.rowCount(); row++) {
        Object value = values.box(column.type(), row);
        if (!Objects.deepEquals(value, required.value)) {
          throw SqlError.OUTSIDE_VIEW.with(
              "View %s holds only rows where %s is %s, and was given %s. Leave the column out, or write to the table."
                  .formatted(
                      name, column.name(), Values.toSql(required.value), Values.toSql(value)));
        }
      }
    }
  }
}
