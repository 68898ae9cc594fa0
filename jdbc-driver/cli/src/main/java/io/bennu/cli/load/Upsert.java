package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.ColumnBatches;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The statement that writes a load's rows, and what its failures mean. */
final class Upsert implements AutoCloseable {
  private static final Pattern BATCH_ENTRY = Pattern.compile("^Batch entry \\d+: ");

  private final Connection connection;
  private final PreparedStatement statement;

  private final List<DataType> types;

  Upsert(Connection connection, Mapping mapping, String table) throws SQLException {
    this.connection = connection;

    types = mapping.types();
    statement = connection.prepareStatement(mapping.upsert(table));
  }

  /** As {@link ColumnBatches#stream}. */
  Optional<ColumnBatches.Stream> stream() throws SQLException {
    return statement.unwrap(ColumnBatches.class).stream(types);
  }

  /** Writes all of the rows, or none and returns why the table refuses one of them. */
  Optional<BennuException> write(Batch rows) throws SQLException {
    try {
      statement.unwrap(ColumnBatches.class).executeBatch(rows, types);
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(refusal(e).orElseThrow(() -> e));
    }
  }

  /** Answers as {@link #write} would, and writes nothing. It needs a transaction. */
  Optional<BennuException> rehearse(Batch rows) throws SQLException {
    Savepoint before = connection.setSavepoint();
    Optional<BennuException> refusal = write(rows);
    connection.rollback(before);
    connection.releaseSavepoint(before);
    return refusal;
  }

  /** Empty if no row is at fault. A load has no limit, so one that it passes is a row's. */
  static Optional<BennuException> refusal(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    Matcher entry = BATCH_ENTRY.matcher(String.valueOf(failure.getMessage()));
    boolean ofRow =
        state.matches("(22|23|44)...") || state.equals(SqlError.LIMIT_EXCEEDED.sqlState());
    return Stream.of(SqlError.values())
        .filter(error -> ofRow && error.sqlState().equals(state))
        .findFirst()
        .map(error -> error.with(entry.replaceFirst(""), failure));
  }

  @Override
  public void close() throws SQLException {
    statement.close();
  }
}
