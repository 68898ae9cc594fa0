package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.cells.Bytes;
import io.bennu.cells.Cell;
import io.bennu.cells.CellScanner;
import io.bennu.jdbc.session.CellCalls;
import io.bennu.jdbc.session.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns batches in the {@link CellCalls#SHAPE} into cells. Neighbours share what they repeat. */
final class BennuCellScanner implements CellScanner {
  private final BennuConnection connection;
  private final Rows rows;
  private Cell[] cells = {};
  private int next;
  private boolean closed;
  private @Nullable SQLException failure;

  BennuCellScanner(BennuConnection connection, Rows rows) {
    this.connection = connection;
    this.rows = rows;
  }

  @Override
  public @Nullable Cell next() throws SQLException {
    return hasCell() ? cells[next++] : null;
  }

  @Override
  public List<Cell> nextRow() throws SQLException {
    List<Cell> row = new ArrayList<>();
    while (hasCell() && (row.isEmpty() || row.get(0).row().equals(cells[next].row()))) {
      row.add(cells[next++]);
    }
    return row;
  }

  /** A scan that failed goes on failing, so that it cannot pass for one that ended. */
  private boolean hasCell() throws SQLException {
    if (next < cells.length) {
      return true;
    } else if (failure != null) {
      throw failure;
    } else if (closed) {
      throw Errors.of(SqlError.BAD_CURSOR_STATE, "The scanner is closed.");
    }
    try {
      cells = connection.call(() -> cellsOf(rows.next()));
    } catch (SQLException e) {
      failure = e;
      connection.scanners.remove(this);
      throw e;
    }
    next = 0;
    if (cells.length == 0) {
      connection.scanners.remove(this);
    }
    return cells.length > 0;
  }

  private static Cell[] cellsOf(@Nullable Batch batch) {
    if (batch == null) {
      return new Cell[0];
    }
    BytesVector keys = (BytesVector) batch.column(0);
    BytesVector families = (BytesVector) batch.column(1);
    BytesVector qualifiers = (BytesVector) batch.column(2);
    long[] timestamps = ((LongVector) batch.column(3)).values();
    BytesVector values = (BytesVector) batch.column(4);
    Cell[] cells = new Cell[batch.rowCount()];
    @Nullable String[] names = new String[families.entryCount()];
    @Nullable
    Bytes[] known =
        new Bytes[qualifiers.entryCount() <= cells.length ? qualifiers.entryCount() : 0];
    Bytes row = null;
    int rowEntry = -1;
    for (int i = 0; i < cells.length; i++) {
      int at = batch.position(i);
      if (row == null || (keys.entry(at) != rowEntry && !matches(row, keys, at))) {
        row = bytes(keys, at);
      }
      rowEntry = keys.entry(at);
      String family = names[families.entry(at)];
      if (family == null) {
        family = bytes(families, at).toText();
        names[families.entry(at)] = family;
      }
      cells[i] =
          new Cell(row, family, shared(qualifiers, at, known), timestamps[at], bytes(values, at));
    }
    return cells;
  }

  /** One object for each entry of a dictionary, if there is room to remember them. */
  private static Bytes shared(BytesVector vector, int position, @Nullable Bytes[] known) {
    int entry = vector.entry(position);
    Bytes bytes = entry < known.length ? known[entry] : null;
    if (bytes == null) {
      bytes = bytes(vector, position);
      if (entry < known.length) {
        known[entry] = bytes;
      }
    }
    return bytes;
  }

  private static boolean matches(Bytes bytes, BytesVector vector, int position) {
    return bytes.matches(vector.data(), vector.start(position), vector.end(position));
  }

  private static Bytes bytes(BytesVector vector, int position) {
    return Bytes.of(vector.data(), vector.start(position), vector.end(position));
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    next = cells.length;
    connection.scanners.remove(this);
    Errors.guard(rows::close);
  }
}
