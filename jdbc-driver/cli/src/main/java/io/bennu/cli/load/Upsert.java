package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.jdbc.ColumnBatches;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sends ranges of a spool to a table, each as one batch. */
final class Upsert implements AutoCloseable {
  private static final Pattern BATCH_ENTRY = Pattern.compile("^Batch entry \\d+: ");

  private final Connection connection;
  private final PreparedStatement statement;
  private final Spool spool;
  private final List<DataType> types;

  Upsert(Connection connection, Mapping mapping, String table, Spool spool) throws SQLException {
    this.connection = connection;
    this.spool = spool;
    types = mapping.types();
    statement = connection.prepareStatement(mapping.upsert(table));
  }

  /** Writes all of the rows, or none and returns why the table refuses one of them. */
  Optional<BennuException> commit(Spool.Range rows) throws IOException, SQLException {
    try {
      statement.unwrap(ColumnBatches.class).executeBatch(spool.read(rows), types);
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(refusal(e, rows).orElseThrow(() -> e));
    }
  }

  /** Answers as {@link #commit} would, and writes nothing. */
  Optional<BennuException> rehearse(Spool.Range rows) throws IOException, SQLException {
    connection.setAutoCommit(false);
    try {
      return commit(rows);
    } finally {
      connection.rollback();
      connection.setAutoCommit(true);
    }
  }

  /** Empty if no row is at fault. A piece is small, so a limit that it passes is a row's. */
  private Optional<BennuException> refusal(SQLException failure, Spool.Range rows) {
    String state = String.valueOf(failure.getSQLState());
    Matcher entry = BATCH_ENTRY.matcher(String.valueOf(failure.getMessage()));
    boolean ofRow = state.matches("(22|23|44)...")
        || (state.equals(SqlError.LIMIT_EXCEEDED.sqlState()) && spool.isWithinPiece(rows));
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
