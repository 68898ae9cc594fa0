package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.exec.Scalar;
import io.bennu.jdbc.buffer.RowLayout;
import io.bennu.planner.PlannedStatement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds the rows of one write statement in columns, and refuses those that cannot be stored. */
final class RowWriter {
  private static final int NOT_A_PARAMETER = -1;

  /** At most what a key part takes beyond twice its bytes. */
  private static final int KEY_PART_OVERHEAD = 13;

  final PlannedStatement.Verb verb;
  final RowLayout layout;
  private final ColumnWriter[] columns;
  private final List<DataType> sourceTypes;
  private final KeyCodec codec;

  /** The key parts of no fixed length, which alone can be NULL or make a key too long. */
  private final int[] variableParts;

  /** For VALUES, the cells of each row; else null. */
  private final Cell @Nullable [][] cells;

  private final boolean needsArguments;

  /** A bare parameter, an expression, or else a constant. */
  private record Cell(
      int parameter, @Nullable Scalar scalar, @Nullable Object constant) {
    static Cell of(Expr expr, int parameterCount) {
      if (expr instanceof Expr.Parameter parameter && parameter.index() < parameterCount) {
        return new Cell(parameter.index(), null, null);
      }
      return expr instanceof Expr.Literal literal
          ? new Cell(NOT_A_PARAMETER, null, literal.value())
          : new Cell(NOT_A_PARAMETER, Scalar.of(expr), null);
    }
  }

  RowWriter(PlannedStatement.Modify modify, boolean phoenixMode) {
    TableSchema table = modify.table();
    verb = modify.verb();
    layout = new RowLayout(table, modify.columns());
    int keySize = table.key().size();
    // The key of a row that was read must stay as it is stored.
    boolean keyIsRead =
        verb == PlannedStatement.Verb.UPDATE || verb == PlannedStatement.Verb.DELETE;
    columns = modify.columns().stream()
        .map(column ->
            new ColumnWriter(table.name(), column, phoenixMode && !(keyIsRead && column.isKey())))
        .toArray(ColumnWriter[]::new);
    sourceTypes = modify.source().types();
    codec = new KeyCodec(table);
    variableParts = IntStream.range(0, keySize)
        .filter(part -> {
          Column column = modify.columns().get(part);
          return !column.type().storedAsLong()
              && column.type().category() != TypeKind.Category.TEMPORAL;
        })
        .toArray();
    int parameterCount = modify.parameterTypes().size();
    cells = modify.source() instanceof Plan.Rows values && !keyIsRead
        ? values.rows().stream()
            .map(
                row -> row.stream().map(expr -> Cell.of(expr, parameterCount)).toArray(Cell[]::new))
            .toArray(Cell[][]::new)
        : null;
    needsArguments = cells != null
        && Arrays.stream(cells).flatMap(Arrays::stream).anyMatch(c -> c.scalar != null);
  }

  /** Whether its rows come from VALUES, and so from no read. */
  boolean hasValues() {
    return cells != null;
  }

  int valuesRowCount() {
    return requireNonNull(cells).length;
  }

  Write.Kind kind() {
    return switch (verb) {
      case UPSERT, UPDATE -> Write.Kind.UPSERT;
      case INSERT -> Write.Kind.INSERT;
      case DELETE -> Write.Kind.DELETE;
    };
  }

  /** Appends the rows of VALUES for one row of parameters. */
  void appendValues(BatchBuilder out, Prepared prepared, Parameters values, int row) {
    @Nullable Object[] arguments = needsArguments ? prepared.arguments(values, row) : null;
    int firstCell = row * values.width();
    for (Cell[] rowCells : requireNonNull(cells)) {
      long keyStart = variableKeyBytes(out);
      for (int i = 0; i < rowCells.length; i++) {
        Cell cell = rowCells[i];
        if (cell.parameter != NOT_A_PARAMETER) {
          columns[i].append(out.column(i), values, firstCell + cell.parameter);
        } else if (cell.scalar != null) {
          columns[i].append(out.column(i), cell.scalar.evaluate(requireNonNull(arguments)));
        } else {
          columns[i].append(out.column(i), cell.constant);
        }
      }
      out.endRow();
      long keyBytes = variableKeyBytes(out) - keyStart;
      boolean mayBeAllNull = keyBytes == 0 && variableParts.length == codec.partCount();
      if (mayBeAllNull
          || 2 * keyBytes + (long) KEY_PART_OVERHEAD * codec.partCount() > KeyCodec.MAX_KEY_BYTES) {
        checkKeys(out, out.rowCount() - 1);
      }
    }
  }

  private long variableKeyBytes(BatchBuilder out) {
    long bytes = 0;
    for (int part : variableParts) {
      bytes += ((BytesVectorBuilder) out.column(part)).nextValue().size();
    }
    return bytes;
  }

  /** Appends rows of the statement's source. */
  void appendRows(BatchBuilder out, Batch rows) {
    int first = out.rowCount();
    for (int i = 0; i < columns.length; i++) {
      columns[i].append(out.column(i), rows, rows.column(i), sourceTypes.get(i));
    }
    for (int row = 0; row < rows.rowCount(); row++) {
      out.endRow();
    }
    if (variableParts.length > 0) {
      checkKeys(out, first);
    }
  }

  private void checkKeys(BatchBuilder out, int firstRow) {
    Batch rows = out.batch();
    ByteWriter key = new ByteWriter(64);
    for (int row = firstRow; row < rows.size(); row++) {
      key.truncate(0);
      codec.encode(rows, row, key);
    }
  }
}
