package io.bennu.jdbc;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.SqlError;
import io.bennu.api.vector.Batch;
import io.bennu.cells.Cell;
import io.bennu.cells.CellScanner;
import io.bennu.jdbc.session.Rows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cells of one batch after another. */
final class BennuCellScanner implements CellScanner {
  private final BennuConnection connection;
  private final Rows rows;
  private @Nullable BatchCells cells;
  private int next;
  private int count;
  private boolean closed;
  private @Nullable SQLException failure;

  BennuCellScanner(BennuConnection connection, Rows rows) {
    this.connection = connection;
    this.rows = rows;
  }

  @Override
  public @Nullable Cell next() throws SQLException {
    return hasCell() ? requireNonNull(cells).cell(next++) : null;
  }

  @Override
  public List<Cell> nextRow() throws SQLException {
    List<Cell> row = new ArrayList<>();
    while (hasCell()
        && (row.isEmpty() || row.get(0).row().equals(requireNonNull(cells).row(next)))) {
      row.add(requireNonNull(cells).cell(next++));
    }
    return row;
  }

  private boolean hasCell() throws SQLException {
    return next < count || fetch();
  }

  /** A scan that failed goes on failing, so that it cannot pass for one that ended. */
  private boolean fetch() throws SQLException {
    if (failure != null) {
      throw failure;
    } else if (closed) {
      throw Errors.of(SqlError.BAD_CURSOR_STATE, "The scanner is closed.");
    }
    next = 0;
    count = 0;
    try {
      connection.run(() -> {
        Batch batch = rows.next();
        cells = batch == null ? null : new BatchCells(batch);
        count = batch == null ? 0 : batch.rowCount();
      });
    } catch (SQLException e) {
      failure = e;
      throw e;
    } finally {
      if (count == 0) {
        connection.scanners.remove(this);
      }
    }
    return count > 0;
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    count = 0;
    connection.scanners.remove(this);
    Errors.guard(rows::close);
  }
}
