package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.cli.Connections;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends ranges of a spool to a table, each as one batch. */
final class Upsert implements AutoCloseable {
  private static final Pattern BATCH_ENTRY = Pattern.compile("^Batch entry \\d+: ");

  private final Connection connection;
  private final PreparedStatement statement;
  private final Spool spool;
  private final DataType[] types;
  private final Calendar utc = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
  private Spool.@Nullable Range bound;

  /** It has a connection of its own, so that one can be bound while another commits. */
  Upsert(String url, Mapping mapping, String table, Spool spool) throws SQLException {
    this.spool = spool;
    types = mapping.types().toArray(DataType[]::new);
    connection = Connections.open(url);
    try {
      statement = connection.prepareStatement(mapping.upsert(table));
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Does ahead what it can of {@link #commit}. */
  void bind(Spool.Range rows) throws IOException, SQLException {
    bound = null;
    statement.clearBatch();
    spool.read(rows, this::add);
    bound = rows;
  }

  /** Writes all of the rows, or none and returns why the table refuses one of them. */
  Optional<BennuException> commit(Spool.Range rows) throws IOException, SQLException {
    try {
      if (!rows.equals(bound)) {
        bind(rows);
      }
      bound = null;
      statement.executeLargeBatch();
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

  private void add(Batch block, int row) throws SQLException {
    for (int i = 0; i < types.length; i++) {
      set(i + 1, types[i], block.column(i), row);
    }
    statement.addBatch();
  }

  private void set(int parameter, DataType type, Vector column, int row) throws SQLException {
    if (type.category() == TypeKind.Category.INTEGER && !column.isNull(row)) {
      statement.setLong(parameter, ((LongVector) column).values()[row]);
      return;
    }
    Object value = column.box(type, row);
    if (value instanceof String text) {
      statement.setString(parameter, text);
    } else if (value instanceof Double number) {
      statement.setDouble(parameter, number);
    } else if (value instanceof Instant time && time.isAfter(Instant.EPOCH)) {
      // The driver's quickest way. It would not do for dates of the Julian calendar.
      statement.setTimestamp(parameter, Timestamp.from(time), utc);
    } else {
      statement.setObject(parameter, bindable(value));
    }
  }

  /** JDBC would read an {@link Instant} in the JVM's zone. */
  private static @Nullable Object bindable(@Nullable Object value) {
    if (value instanceof Instant zoneless) {
      return LocalDateTime.ofInstant(zoneless, ZoneOffset.UTC);
    }
    return value instanceof List<?> elements
        ? elements.stream().map(Upsert::bindable).toList()
        : value;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
