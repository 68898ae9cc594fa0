package io.bennu.jdbc;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What {@code bennu load} unwraps from a prepared statement, to bind no value by itself. */
public interface ColumnBatches {
  /**
   * Does as {@code executeLargeBatch} would with these rows of parameters. A column that has the
   * type of the column that it is written to is copied whole.
   *
   * @param types one for each column, whose every value must be valid for it
   */
  long[] executeBatch(Batch columns, List<DataType> types) throws SQLException;

  /**
   * Starts one commit of any number of such batches, which go to the store as they come. Empty if
   * the connection cannot do so, is in a transaction, or the statement reads or returns rows.
   */
  Optional<Stream> stream(List<DataType> types) throws SQLException;

  /** Nothing else may use the connection until it is closed. Any failure ends it. */
  interface Stream extends AutoCloseable {
    void add(Batch columns) throws SQLException;

    void commit() throws SQLException;

    /** Drops the rows, unless they were committed. */
    @Override
    void close();
  }
}
