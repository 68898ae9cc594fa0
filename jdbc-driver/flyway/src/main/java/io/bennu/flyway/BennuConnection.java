package io.bennu.flyway;

import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.flywaydb.core.internal.database.base.Connection;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.jdbc.PlainExecutionTemplate;

/** The connection that migrations run on. */
final class BennuConnection extends Connection<BennuDatabase> {
  private String currentSchema;

  BennuConnection(BennuDatabase database, java.sql.Connection connection) {
    super(database, connection);
    currentSchema = originalSchemaNameOrSearchPath;
  }

  @Override
  protected String getCurrentSchemaNameOrSearchPath() throws SQLException {
    return Objects.requireNonNullElse(getJdbcConnection().getSchema(), "");
  }

  @Override
  protected void doChangeCurrentSchemaOrSearchPathTo(String schema) throws SQLException {
    getJdbcConnection().setSchema(schema.isEmpty() ? null : schema);
    currentSchema = schema;
  }

  /** Undoes a script's USE, under which a history that has no schema could not be named. */
  @Override
  protected void doRestoreOriginalState() throws SQLException {
    doChangeCurrentSchemaOrSearchPathTo(currentSchema);
  }

  @Override
  public BennuSchema getSchema(String name) {
    return new BennuSchema(jdbcTemplate, database, name);
  }

  /** There is nothing to lock before the history exists. Of two who make it, one is refused. */
  @Override
  @SuppressWarnings("rawtypes") // As Flyway declares it.
  public <T> T lock(Table history, Callable<T> work) {
    if (database.lock().isHeld() || !history.exists()) {
      return new PlainExecutionTemplate().execute(work);
    }
    database.lock().take(history.toString());
    try {
      return new PlainExecutionTemplate().execute(work);
    } finally {
      database.lock().release();
    }
  }
}
