package io.bennu.jdbc;

import io.bennu.api.vector.Batch;
import io.bennu.jdbc.ScrollBuffer.Page;
import io.bennu.jdbc.session.Rows;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A scroll-insensitive result. It reads no further than it has been moved, and keeps all that. */
final class ScrollResultSet extends BennuResultSet {
  private final ScrollBuffer buffer = new ScrollBuffer();
  private boolean complete;
  private @Nullable Page page;

  /** From 1. It is 0 before the first row, and one more than the last after that. */
  private long rowNumber;

  ScrollResultSet(BennuConnection connection, BennuStatement statement, Rows rows) {
    super(connection, statement, rows, statement.options);
    fetchDirection = statement.fetchDirection;
  }

  /** Whether there is such a row. */
  private boolean reach(long wanted) throws SQLException {
    checkOpen();
    while (!complete && buffer.rowCount() < wanted) {
      Batch next = fetch();
      complete = next == null;
      try {
        if (next != null) {
          buffer.add(next);
        }
      } catch (RuntimeException | VirtualMachineError e) {
        throw fail(e);
      }
    }
    return wanted > 0 && wanted <= buffer.rowCount();
  }

  private boolean moveTo(long wanted) throws SQLException {
    batch = null;
    if (!reach(wanted)) {
      rowNumber = wanted <= 0 ? 0 : buffer.rowCount() + 1;
      return false;
    }
    Page current = page;
    if (current == null || !current.holds(wanted)) {
      current = Errors.guard(() -> buffer.page(wanted));
      page = current;
      batchNumber++;
    }
    rowNumber = wanted;
    batch = current.rows();
    position = (int) (wanted - current.rowsBefore() - 1);
    return true;
  }

  @Override
  public boolean next() throws SQLException {
    return relative(1);
  }

  @Override
  public boolean previous() throws SQLException {
    return relative(-1);
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    return moveTo(rowNumber + rows);
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    if (row < 0) {
      afterLast();
      return relative(row);
    }
    return moveTo(row);
  }

  @Override
  public boolean first() throws SQLException {
    return absolute(1);
  }

  @Override
  public boolean last() throws SQLException {
    return absolute(-1);
  }

  @Override
  public void beforeFirst() throws SQLException {
    moveTo(0);
  }

  @Override
  public void afterLast() throws SQLException {
    moveTo(Long.MAX_VALUE);
  }

  @Override
  long rowNumber() {
    return rowNumber;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    return reach(1) && rowNumber == 0;
  }

  @Override
  public boolean isLast() throws SQLException {
    return !reach(rowNumber + 1) && batch != null;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return reach(1) && rowNumber > buffer.rowCount();
  }

  @Override
  public int getType() throws SQLException {
    checkOpen();
    return TYPE_SCROLL_INSENSITIVE;
  }

  @Override
  void release() throws SQLException {
    page = null;
    try {
      super.release();
    } finally {
      buffer.close();
    }
  }
}
