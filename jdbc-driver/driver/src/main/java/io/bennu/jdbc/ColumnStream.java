package io.bennu.jdbc;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.session.BlindStream;
import io.bennu.jdbc.session.Parameters;
import java.sql.SQLException;
import java.util.List;

/** Gives a {@link BlindStream} JDBC's errors. */
record ColumnStream(BlindStream rows, List<DataType> types) implements ColumnBatches.Stream {
  @Override
  public void add(Batch columns) throws SQLException {
    Errors.guard(() -> {
      rows.add(Parameters.of(columns, types));
      return columns;
    });
  }

  @Override
  public void commit() throws SQLException {
    Errors.guard(() -> {
      rows.commit();
      return rows;
    });
  }

  @Override
  public void close() {
    rows.close();
  }
}
