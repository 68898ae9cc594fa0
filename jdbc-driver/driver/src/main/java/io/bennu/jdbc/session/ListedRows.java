package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Staging;
import io.bennu.api.error.BennuException;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.Scalar;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds the rows of a write's VALUES. */
final class ListedRows {
  private static final int NOT_A_PARAMETER = -1;

  /** How many rows of parameters are built between checks of the size and for a cancel. */
  private static final int CHECK_INTERVAL = 16;

  /** Values of sequences are drawn for at most so many rows at a time. */
  private static final int MAX_DRAWN_ROWS = 1 << 16;

  private final Prepared prepared;
  private final RowWriter writer;
  private final Cell[][] rows;
  private final Draws[] draws;
  private final int mostDraws;
  private final boolean drawsAlike;
  private final boolean computes;

  /** A bare parameter, an expression, or else a constant. */
  private record Cell(
      int parameter, @Nullable Scalar scalar, @Nullable Object constant) {}

  ListedRows(Plan.Rows values, Prepared prepared, RowWriter writer, Sequences sequences) {
    this.prepared = prepared;
    this.writer = writer;
    draws = values.rows().stream().map(row -> new Draws(row, sequences)).toArray(Draws[]::new);
    rows = new Cell[draws.length][];
    Arrays.setAll(
        rows,
        i ->
            values.rows().get(i).stream().map(value -> cell(value, draws[i])).toArray(Cell[]::new));
    mostDraws = Arrays.stream(draws).mapToInt(Draws::size).max().orElse(0);
    drawsAlike = Arrays.stream(draws).allMatch(draws[0]::sameAs);
    computes = Arrays.stream(rows).flatMap(Arrays::stream).anyMatch(cell -> cell.scalar != null);
  }

  private Cell cell(Expr expr, Draws rowDraws) {
    if (expr instanceof Expr.Parameter parameter && parameter.index() < prepared.parameterCount) {
      return new Cell(parameter.index(), null, null);
    } else if (expr instanceof Expr.Literal literal) {
      return new Cell(NOT_A_PARAMETER, null, literal.value());
    }
    Expr bound = rowDraws.bind(
        expr, slot -> new Expr.Parameter(prepared.argumentCount + slot, DataType.BIGINT));
    return new Cell(NOT_A_PARAMETER, Scalar.of(bound), null);
  }

  /** How many rows each row of parameters gives. */
  int count() {
    return rows.length;
  }

  /** Whether the same parameters always give the same rows. */
  boolean repeatable() {
    return !computes;
  }

  int expectedRows(int entries) {
    return (int) Math.min(1 << 16, (long) entries * rows.length);
  }

  /**
   * Appends the rows for the step's rows of parameters from one number on, up to another or until
   * the builder is large. Returns the number of the first that is left.
   */
  int append(BatchBuilder out, Step step, int from, int to, Outcome outcome) {
    Parameters values = step.values();
    Parameters.Columns columns = values.columns();
    if (columns != null && rows.length == 1 && !computes && to - from == values.rowCount()) {
      appendColumns(out, columns);
      Arrays.fill(outcome.counts, step.firstEntry(), step.firstEntry() + to, 1);
      return to;
    }
    boolean drawsAhead = drawsAlike && mostDraws > 0;
    int end = drawsAhead
        ? Math.min(
            to,
            from + 1 + Math.min(MAX_DRAWN_ROWS / rows.length, values.rowsIn(Staging.PIECE_BYTES)))
        : to;
    long[][] drawn = drawsAhead ? drawAll(end - from) : null;
    for (int entry = from; entry < end; entry++) {
      try {
        append(out, values, step.command().row(entry), drawn, (entry - from) * rows.length);
      } catch (BennuException e) {
        throw outcome.inBatch(e, step.firstEntry() + entry);
      }
      outcome.counts[step.firstEntry() + entry] = rows.length;
      if (entry % CHECK_INTERVAL == CHECK_INTERVAL - 1) {
        outcome.interrupter.check();
        if (!drawsAhead && writer.layout.valueBytes(out) > 2 * Staging.PIECE_BYTES) {
          return entry + 1;
        }
      }
    }
    return end;
  }

  private void appendColumns(BatchBuilder out, Parameters.Columns columns) {
    Batch given = columns.rows();
    for (int i = 0; i < rows[0].length; i++) {
      Cell cell = rows[0][i];
      if (cell.parameter != NOT_A_PARAMETER) {
        DataType type = columns.types().get(cell.parameter);
        writer.cells[i].append(out.column(i), given, given.column(cell.parameter), type);
      } else {
        for (int row = 0; row < given.rowCount(); row++) {
          writer.cells[i].append(out.column(i), cell.constant);
        }
      }
    }
    writer.endRows(out, given.rowCount());
  }

  private long[][] drawAll(int entries) {

    return IntStream.range(0, mostDraws)
        .mapToObj(i -> draws[0].draw(i, entries * rows.length, new Object[0]))
        .toArray(long[][]::new);
  }

  private void append(
      BatchBuilder out, Parameters values, int row, long @Nullable [][] drawn, int firstDrawn) {
    @Nullable Object[] arguments = computes ? prepared.given(values, row, mostDraws) : null;
    ColumnWriter[] columns = writer.cells;
    int firstCell = row * values.width();
    for (int number = 0; number < rows.length; number++) {
      if (drawn != null) {
        for (int i = 0; i < drawn.length; i++) {
          requireNonNull(arguments)[prepared.argumentCount + i] = drawn[i][firstDrawn + number];
        }
      } else if (arguments != null) {
        draws[number].drawInto(arguments, prepared.argumentCount);
      }
      long start = writer.startRow(out);
      Cell[] cells = rows[number];
      for (int i = 0; i < cells.length; i++) {
        Cell cell = cells[i];
        if (cell.parameter != NOT_A_PARAMETER) {
          columns[i].append(out.column(i), values, firstCell + cell.parameter);
        } else if (cell.scalar != null) {
          columns[i].append(out.column(i), cell.scalar.evaluate(requireNonNull(arguments)));
        } else {
          columns[i].append(out.column(i), cell.constant);
        }
      }
      writer.endRow(out, start);
    }
  }
}
