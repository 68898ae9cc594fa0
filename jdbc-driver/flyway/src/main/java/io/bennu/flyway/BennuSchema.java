package io.bennu.flyway;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.flywaydb.core.internal.database.base.Schema;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;

/** A schema and what is in it. The one named {@code ""} always exists. */
final class BennuSchema extends Schema<BennuDatabase, BennuTable> {
  /** In the order in which they can be dropped. */
  private static final List<String> KINDS = List.of("VIEW", "TABLE", "SEQUENCE", "FUNCTION");

  BennuSchema(JdbcTemplate jdbc, BennuDatabase database, String name) {
    super(jdbc, database, name);
  }

  @Override
  protected boolean doExists() throws SQLException {
    return name.isEmpty()
        || !names(database.getJdbcMetaData().getSchemas(null, pattern()), "TABLE_SCHEM")
            .isEmpty();
  }

  @Override
  protected boolean doEmpty() throws SQLException {
    for (String kind : KINDS) {
      if (!objects(kind).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  @Override
  protected void doCreate() throws SQLException {
    jdbcTemplate.execute("CREATE SCHEMA " + this);
  }

  @Override
  protected void doDrop() throws SQLException {
    jdbcTemplate.execute("DROP SCHEMA IF EXISTS " + this + " CASCADE");
  }

  @Override
  protected void doClean() throws SQLException {
    for (String kind : KINDS) {
      for (String object : objects(kind)) {
        drop(kind, object);
      }
    }
  }

  void drop(String kind, String object) throws SQLException {
    jdbcTemplate.execute(
        "DROP %s IF EXISTS %s CASCADE".formatted(kind, database.qualified(name, object)));
  }

  @Override
  protected BennuTable[] doAllTables() throws SQLException {
    return objects("TABLE").stream().map(this::getTable).toArray(BennuTable[]::new);
  }

  @Override
  public BennuTable getTable(String table) {
    return new BennuTable(jdbcTemplate, database, this, table);
  }

  List<String> objects(String kind) throws SQLException {
    DatabaseMetaData metadata = database.getJdbcMetaData();
    return kind.equals("FUNCTION")
        ? names(metadata.getFunctions(null, pattern(), null), "FUNCTION_NAME")
        : names(metadata.getTables(null, pattern(), null, new String[] {kind}), "TABLE_NAME");
  }

  private String pattern() {
    return name.replaceAll("[\\\\_%]", "\\\\$0");
  }

  private static List<String> names(ResultSet listing, String column) throws SQLException {
    try (listing) {
      List<String> names = new ArrayList<>();
      while (listing.next()) {
        names.add(listing.getString(column));
      }
      return names;
    }
  }
}
