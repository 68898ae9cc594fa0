package io.bennu.flyway;

import java.sql.SQLException;
import org.flywaydb.core.internal.database.base.Table;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;

/** A table, which for Flyway is nearly always the history. */
final class BennuTable extends Table<BennuDatabase, BennuSchema> {
  BennuTable(JdbcTemplate jdbc, BennuDatabase database, BennuSchema schema, String name) {
    super(jdbc, database, schema, name);
  }

  @Override
  protected boolean doExists() throws SQLException {
    return schema.objects("TABLE").contains(name);
  }

  @Override
  protected void doDrop() throws SQLException {
    schema.drop("TABLE", name);
  }

  /** Flyway calls this before it records a migration, which one who lost the lock must not do. */
  @Override
  protected void doLock() throws SQLException {
    database.lock().confirm();
  }

  @Override
  public String toString() {
    return database.qualified(schema.getName(), name);
  }
}
