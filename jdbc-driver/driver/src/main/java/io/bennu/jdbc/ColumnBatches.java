package io.bennu.jdbc;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import java.sql.SQLException;
import java.util.List;

/** What {@code bennu load} unwraps from a prepared statement, to bind no value by itself. */
public interface ColumnBatches {
  /**
   * Does as {@code executeLargeBatch} would with these rows of parameters. A column that has the
   * type of the column that it is written to is copied whole.
   *
   * @param types one for each column, whose every value must be valid for it
   */
  long[] executeBatch(Batch columns, List<DataType> types) throws SQLException;
}
