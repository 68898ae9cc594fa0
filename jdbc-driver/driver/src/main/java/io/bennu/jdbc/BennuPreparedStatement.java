package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.Compiled;
import io.bennu.jdbc.session.Parameters;
import io.bennu.jdbc.session.ResultShape;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.Calendar;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A planned statement and its parameters, which are converted to their types when it runs. */
final class BennuPreparedStatement extends BasePreparedStatement
    implements ColumnBatches, DraftStatement {
  private static final int FIRST_BATCH_ROWS = 16;
  private static final int MAX_REMEMBERED_BATCH_CELLS = 1 << 20;

  private final Compiled command;
  private final Parameters parameters;
  private @Nullable Parameters batch;
  private @Nullable ParameterMetaData describedParameters;

  /** For the JVM's zone, which is looked up once for each execution. */
  private @Nullable DateConverter defaultDates;

  /** Batches tend to repeat their size. */
  private int expectedBatchRows = FIRST_BATCH_ROWS;

  BennuPreparedStatement(BennuConnection connection, Backend session, Compiled command) {
    super(connection, session);
    this.command = command;
    this.parameters = new Parameters(command.parameterTypes().size());
  }

  @Override
  void checkTakesText() throws SQLException {
    throw Errors.of(
        SqlError.INVALID_SQL,
        "A PreparedStatement runs only its own SQL. Call the method without text, or use a Statement.");
  }

  @Override
  void begin() throws SQLException {
    defaultDates = null;
    super.begin();
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    begin();
    return query(commandFor(parameters), parameters);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    begin();
    return update(commandFor(parameters), parameters);
  }

  @Override
  public boolean execute() throws SQLException {
    begin();
    return run(commandFor(parameters), parameters);
  }

  private Compiled commandFor(Parameters rows) throws SQLException {
    try {
      return session.fitted(command, rows);
    } catch (RuntimeException | VirtualMachineError e) {
      throw Errors.translate(e);
    }
  }

  @Override
  public void addBatch() throws SQLException {
    checkOpen();
    try {
      parameters.requireAllSet();
      if (batch == null) {
        batch = session.newBatch(parameters.width(), expectedBatchRows);
      }
      batch.addRow(parameters);
    } catch (RuntimeException | VirtualMachineError e) {
      throw Errors.translate(e);
    }
  }

  @Override
  void dropBatch() {
    Parameters rows = batch;
    batch = null;
    if (rows != null) {
      rows.close();
    }
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    begin();
    Parameters rows = batch;
    batch = null;
    if (rows == null || rows.rowCount() == 0) {
      return new long[0];
    }
    expectedBatchRows =
        Math.min(rows.rowCount(), MAX_REMEMBERED_BATCH_CELLS / Math.max(1, rows.width()));
    try (rows) {
      return runBatch(commandFor(rows), rows);
    }
  }

  @Override
  public long[] executeBatch(Batch columns, List<DataType> types) throws SQLException {
    begin();
    if (columns.width() != parameters.width() || types.size() != parameters.width()) {
      throw Errors.of(SqlError.BAD_ARGUMENT, "Give one column and one type for each parameter.");
    }
    Parameters rows = Parameters.of(columns, types);
    return rows.rowCount() == 0 ? new long[0] : runBatch(commandFor(rows), rows);
  }

  @Override
  public Optional<Stream> stream(List<DataType> types) throws SQLException {
    begin();
    return connection
        .call(() -> session.stream(command))
        .map(rows -> new ColumnStream(rows, types));
  }

  @Override
  public boolean executeAsDraft() throws SQLException {
    begin();
    return connection.call(() -> session.beginDraft(command));
  }

  @Override
  public void endDraft(boolean keep) throws SQLException {
    connection.run(() -> session.endDraft(command, keep));
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    Optional<ResultShape> shape = connection.call(() -> session.describe(command));
    return shape.map(BennuResultSetMetaData::new).orElse(null);
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    // Spring asks for each NULL that it sets, and a batch must not take a round trip for each.
    if (describedParameters == null || batch == null) {
      describedParameters =
          new BennuParameterMetaData(connection.call(() -> session.describeParameters(command)));
    }
    return describedParameters;
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    parameters.unsetAll();
  }

  private int slot(int parameter) throws SQLException {
    checkOpen();
    return Errors.index(parameter, parameters.width(), "parameter");
  }

  @Override
  public void setNull(int parameter, int sqlType) throws SQLException {
    parameters.set(slot(parameter), null);
  }

  @Override
  public void setBoolean(int parameter, boolean value) throws SQLException {
    parameters.set(slot(parameter), value);
  }

  @Override
  public void setLong(int parameter, long value) throws SQLException {
    parameters.setLong(slot(parameter), value);
  }

  @Override
  public void setDouble(int parameter, double value) throws SQLException {
    parameters.setDouble(slot(parameter), value);
  }

  /** Where a decimal or text is wanted, 0.1f stands for 0.1 and not for its binary value. */
  @Override
  public void setFloat(int parameter, float value) throws SQLException {
    TypeKind.Category wanted = command.parameterTypes().get(slot(parameter)).category();
    boolean asWritten = wanted == TypeKind.Category.DECIMAL || wanted == TypeKind.Category.TEXT;
    setDouble(parameter, asWritten ? Double.parseDouble(Float.toString(value)) : value);
  }

  @Override
  public void setBigDecimal(int parameter, @Nullable BigDecimal value) throws SQLException {
    parameters.set(slot(parameter), value);
  }

  @Override
  public void setString(int parameter, @Nullable String value) throws SQLException {
    boolean asNull = value == null || (value.isEmpty() && connection.phoenixMode());
    parameters.set(slot(parameter), asNull ? null : value);
  }

  @Override
  public void setBytes(int parameter, byte @Nullable [] value) throws SQLException {
    if (value == null || (value.length == 0 && connection.phoenixMode())) {
      setNull(parameter, Types.VARBINARY);
    } else {
      parameters.set(slot(parameter), value.clone());
    }
  }

  @Override
  @SuppressWarnings("JavaUtilDate") // JDBC's dates are of this class.
  void setMoment(int parameter, java.util.@Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    int slot = slot(parameter);
    if (value == null) {
      parameters.set(slot, null);
      return;
    }
    try {
      long millis = dates(calendar).toZoneless(value.getTime());
      int nanos = value instanceof Timestamp exact ? JavaValues.nanosOfMilli(exact.getNanos()) : 0;
      if (nanos == 0) {
        parameters.setMillis(slot, millis);
      } else {
        parameters.set(slot, Instant.ofEpochMilli(millis).plusNanos(nanos));
      }
    } catch (RuntimeException e) {
      throw Errors.translate(e);
    }
  }

  private DateConverter dates(@Nullable Calendar calendar) {
    if (defaultDates == null) {
      defaultDates = DateConverter.of(connection.phoenixMode());
    }
    return defaultDates.with(calendar);
  }

  @Override
  public void setObject(int parameter, @Nullable Object value) throws SQLException {
    if (value == null || value instanceof String) {
      setString(parameter, (String) value);
    } else if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      setLong(parameter, ((Number) value).longValue());
    } else if (value instanceof Double number) {
      setDouble(parameter, number);
    } else if (value instanceof Float number) {
      setFloat(parameter, number);
    } else if (value instanceof BigDecimal number) {
      setBigDecimal(parameter, number);
    } else if (value instanceof byte[] bytes) {
      setBytes(parameter, bytes);
    } else if (value instanceof char[] text) {
      setString(parameter, new String(text));
    } else if (value instanceof java.util.Date date) {
      setMoment(parameter, date, null);
    } else if (value instanceof Calendar calendar) {
      setMoment(parameter, calendar.getTime(), calendar);
    } else if (value instanceof InputStream bytes) {
      setBinaryStream(parameter, bytes);
    } else if (value instanceof Reader text) {
      setCharacterStream(parameter, text);
    } else {
      DateConverter dates = dates(null);
      parameters.set(slot(parameter), Errors.guard(() -> JavaValues.fromJava(value, dates)));
    }
  }
}
