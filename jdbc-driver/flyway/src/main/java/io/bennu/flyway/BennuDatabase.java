package io.bennu.flyway;

import java.sql.Connection;
import java.sql.SQLException;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.exception.FlywaySqlException;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;
import org.flywaydb.core.internal.util.AbbreviationUtils;
import org.jspecify.annotations.Nullable;

/** What Bennu can do, and its history table. */
final class BennuDatabase extends Database<BennuConnection> {
  private final HistoryLock lock;
  private @Nullable Boolean phoenixMode;

  BennuDatabase(
      Configuration configuration,
      JdbcConnectionFactory connections,
      StatementInterceptor interceptor) {
    super(configuration, connections, interceptor);
    lock = new HistoryLock(connections::openConnection);
  }

  HistoryLock lock() {
    return lock;
  }

  /** Whether the connection has Phoenix's literals, in which a backslash starts an escape. */
  boolean phoenixMode() {
    if (phoenixMode == null) {
      try {
        phoenixMode = jdbcTemplate.queryForBoolean("SELECT '' IS NULL");
      } catch (SQLException e) {
        throw new FlywaySqlException("Unable to read the connection's mode", e);
      }
    }
    return phoenixMode;
  }

  @Override
  protected BennuConnection doGetConnection(Connection connection) {
    return new BennuConnection(this, connection);
  }

  @Override
  public void ensureSupported(Configuration configuration) {}

  @Override
  public boolean supportsDdlTransactions() {
    return false;
  }

  /** So a migration's last writes and its row in the history are one commit. */
  @Override
  public boolean useSingleConnection() {
    return true;
  }

  @Override
  public boolean supportsEmptyMigrationDescription() {
    return !phoenixMode();
  }

  @Override
  public String getBooleanTrue() {
    return "TRUE";
  }

  @Override
  public String getBooleanFalse() {
    return "FALSE";
  }

  @Override
  public boolean catalogIsSchema() {
    return false;
  }

  @Override
  public String doQuote(String name) {
    return super.doQuote(name.replace("\"", getEscapedQuote()));
  }

  @Override
  protected String getEscapedQuote() {
    return "\"\"";
  }

  /** The name as SQL spells it. */
  String qualified(String schema, String name) {
    return schema.isEmpty() ? quote(name) : quote(schema, name);
  }

  @Override
  @SuppressWarnings("rawtypes") // As Flyway declares it.
  public String getRawCreateScript(Table table, boolean baseline) {
    String create = "CREATE TABLE " + table + """
         (
          "installed_rank" INTEGER PRIMARY KEY,
          "version" VARCHAR(50),
          "description" VARCHAR(200),
          "type" VARCHAR(20),
          "script" VARCHAR(1000),
          "checksum" INTEGER,
          "installed_by" VARCHAR(100),
          "installed_on" TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
          "execution_time" INTEGER,
          "success" BOOLEAN);
        """;
    return baseline ? create + baselineRow(table) : create;
  }

  /** Flyway's own statement for this breaks on a description with a quote in it. */
  private String baselineRow(Table<?, ?> table) {
    String description = configuration.getBaselineDescription();
    String insert = getInsertStatement(table);
    return insert.substring(0, insert.lastIndexOf("VALUES"))
        + "VALUES (1, %s, %s, 'BASELINE', %s, NULL, %s, 0, TRUE);"
            .formatted(
                literal(configuration.getBaselineVersion().toString()),
                literal(AbbreviationUtils.abbreviateDescription(description)),
                literal(AbbreviationUtils.abbreviateScript(description)),
                literal(getInstalledBy()));
  }

  private static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
