package io.bennu.jdbc;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.jdbc.session.Rows;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A forward-only result, which holds one batch at a time. */
final class ForwardResultSet extends BennuResultSet {
  private int rowInBatch;
  private int batchRows;
  private long rowsBefore;
  private boolean finished;

  /** The next batch, if {@link #isLast} had to look for one. */
  private @Nullable Batch ahead;

  /** For rows that no statement made. */
  ForwardResultSet(BennuConnection connection, Rows rows) {
    this(connection, null, rows, ResultOptions.DEFAULT);
  }

  ForwardResultSet(
      BennuConnection connection,
      @Nullable BennuStatement statement,
      Rows rows,
      ResultOptions options) {
    super(connection, statement, rows, options);
  }

  @Override
  public boolean next() throws SQLException {
    Batch current = batch;
    if (current != null && ++rowInBatch < batchRows && !connection.isClosed()) {
      position = current.position(rowInBatch);
      return true;
    }
    return nextBatch();
  }

  private boolean nextBatch() throws SQLException {
    batch = null;
    checkOpen();
    rowsBefore += batchRows;
    batchRows = 0;
    Batch next = ahead != null ? ahead : fetch();
    ahead = null;
    if (next == null) {
      finished = true;
      return false;
    }
    batch = next;
    batchNumber++;
    batchRows = next.rowCount();
    rowInBatch = 0;
    position = next.position(0);
    return true;
  }

  @Override
  long rowNumber() {
    return rowsBefore + rowInBatch + 1;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    checkOpen();
    return rows.hasFirstBatch();
  }

  @Override
  public boolean isLast() throws SQLException {
    checkOpen();
    Batch current = batch;
    if (current == null || rowInBatch + 1 < batchRows || ahead != null) {
      return false;
    }
    // Fetching may refill the vectors of the current row.
    BatchBuilder copy = new BatchBuilder(shape.types(), 1);
    Errors.guard(() -> copy.append(current.select(new int[] {position}, 1)));
    batch = copy.batch();
    batchNumber++;
    position = 0;
    ahead = fetch();
    return ahead == null;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    checkOpen();
    return finished && rowsBefore > 0;
  }

  @Override
  public int getType() throws SQLException {
    checkOpen();
    return TYPE_FORWARD_ONLY;
  }

  private static SQLException cannotScroll() {
    return Errors.unsupported(
        "scrolling in a forward-only result. Create the statement with TYPE_SCROLL_INSENSITIVE");
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw cannotScroll();
  }

  @Override
  public void afterLast() throws SQLException {
    throw cannotScroll();
  }

  @Override
  public boolean first() throws SQLException {
    throw cannotScroll();
  }

  @Override
  public boolean last() throws SQLException {
    throw cannotScroll();
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    throw cannotScroll();
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    throw cannotScroll();
  }

  @Override
  public boolean previous() throws SQLException {
    throw cannotScroll();
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    if (checked(direction) != FETCH_FORWARD) {
      throw cannotScroll();
    }
    super.setFetchDirection(direction);
  }
}
