package io.bennu.cli.copy;

import io.bennu.api.catalog.TableName;
import io.bennu.api.copy.Choice;
import io.bennu.cli.Connections;
import io.bennu.cli.Credentials;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Bennu that takes Phoenix's objects, read and written with Phoenix's habits. */
final class PhoenixTarget implements AutoCloseable {
  private static final String MARK = "$COPY";
  private static final Pattern PROVISIONAL = Pattern.compile("(?s)(.*)\\$COPY\\p{XDigit}{6}");

  private final TenantConnections connections;

  PhoenixTarget(String url, Credentials credentials) throws IOException, SQLException {
    Properties login = credentials.logIn(url);
    connections = new TenantConnections(properties -> {
      properties.putAll(login);
      Connection connection = Connections.open(url + ";Mode=phoenix", properties);
      connection.setSchema("");
      return connection;
    });
  }

  /**
   * For provisional names. Each run has its own, so none can reveal another's half-filled table.
   */
  static String newSuffix() {
    return MARK + "%06X".formatted(ThreadLocalRandom.current().nextInt(1 << 24));
  }

  TenantConnections connections() {
    return connections;
  }

  void run(String tenant, List<String> statements) throws IOException, SQLException {
    try (Statement statement = connections.of(tenant).createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Drops what a killed copy of these tables left. */
  void dropLeftovers(Set<TableName> tables) throws IOException, SQLException {
    for (PhoenixRow row : relations()) {
      Matcher name = PROVISIONAL.matcher(row.text("TABLE_NAME"));
      String schema = row.text("TABLE_SCHEM");
      if (row.text("TABLE_TYPE").equals("u")
          && name.matches()
          && tables.contains(new TableName(schema, name.group(1)))) {
        run("", discard(PhoenixDdl.sql(new TableName(schema, name.group()))));
      }
    }
  }

  /** The statements that drop a table with all that lies on it, and free its space. */
  static List<String> discard(String table) {
    return List.of(
        "ALTER TABLE IF EXISTS " + table + " SET HISTORY='0 seconds'",
        "DROP TABLE IF EXISTS " + table + " CASCADE");
  }

  private List<PhoenixRow> relations() throws SQLException {
    return PhoenixRow.readAll(connections.global(), """
        SELECT TENANT_ID, TABLE_SCHEM, TABLE_NAME, TABLE_TYPE FROM SYSTEM.CATALOG
        WHERE COLUMN_NAME IS NULL AND COLUMN_FAMILY IS NULL""");
  }

  /** Refuses if it has one of the names. Only two tenants may share that of a view or an index. */
  void requireFree(List<PhoenixObject> objects, List<PhoenixSequence> sequences)
      throws SQLException {
    Map<TableName, Set<String>> owners = new HashMap<>();
    for (PhoenixRow row : relations()) {
      TableName name = new TableName(row.text("TABLE_SCHEM"), row.text("TABLE_NAME"));
      owners.computeIfAbsent(name, unused -> new HashSet<>()).add(row.tenant());
    }
    Set<String> taken = new TreeSet<>();
    for (PhoenixObject object : objects) {
      Set<String> tenants = owners.get(object.name());
      if (tenants != null
          && (object.tenant().isEmpty()
              || tenants.contains("")
              || tenants.contains(object.tenant()))) {
        taken.add(object.label());
      }
    }
    Set<String> counted = new HashSet<>();
    PhoenixRow.readAll(connections.global(), "SELECT * FROM SYSTEM.\"SEQUENCE\"")
        .forEach(row -> counted.add(new PhoenixSequence(row).toString()));
    sequences.stream().map(PhoenixSequence::toString).filter(counted::contains).forEach(taken::add);
    Choice.requireFree(taken);
  }

  @Override
  public void close() throws SQLException {
    connections.close();
  }
}
