package io.bennu.conformance;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.bennu.api.Staging;
import io.bennu.parser.SqlNames;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a class's tests on each kind of URL. Each test starts with an empty catalog. */
@ParameterizedClass(name = "{0}")
@MethodSource("io.bennu.conformance.TestDatabase#ofEveryKind")
@Timeout(120)
@Tag("hbase")
abstract class OnEveryUrl {
  @Parameter
  TestDatabase database;

  /** A plain connection, under auto-commit. */
  Connection connection;

  private final List<Connection> opened = new ArrayList<>();
  private final Set<String> tenants = new HashSet<>();

  @BeforeEach
  final void openConnection() throws SQLException {
    connection = connect();
  }

  @AfterEach
  final void dropEverything() throws SQLException {
    for (Connection other : opened) {
      other.close();
    }
    try (Connection cleaner = database.connect()) {
      dropObjects(cleaner);
    }
    for (String tenant : tenants) {
      try (Connection cleaner = database.connect(tenant)) {
        dropObjects(cleaner);
      }
    }
  }

  private static void dropObjects(Connection cleaner) throws SQLException {
    DatabaseMetaData metadata = cleaner.getMetaData();
    // A raw table is listed only once the view that maps it is gone.
    for (String type : List.of("TABLE", "VIEW", "TABLE", "SEQUENCE")) {
      drop(cleaner, type, metadata.getTables(null, null, null, new String[] {type}));
    }
    drop(cleaner, "FUNCTION", metadata.getFunctions(null, null, null));
    for (String schema : Sql.rows(metadata.getSchemas(), "TABLE_SCHEM")) {
      Sql.run(cleaner, "DROP SCHEMA " + SqlNames.name(schema) + " CASCADE");
    }
  }

  /** The schema and the name are a listing's second and third columns. */
  private static void drop(Connection cleaner, String type, ResultSet listing) throws SQLException {
    while (listing.next()) {
      String schema = Objects.requireNonNullElse(listing.getString(2), "");
      Sql.run(
          cleaner,
          "DROP " + type + " IF EXISTS " + SqlNames.name(schema, listing.getString(3))
              + " CASCADE");
    }
  }

  /** Another connection, closed when the test ends. */
  final Connection connect(String... properties) throws SQLException {
    Connection other = database.connect(properties);
    opened.add(other);
    Arrays.stream(properties).filter(each -> each.startsWith("TenantId=")).forEach(tenants::add);
    return other;
  }

  /** Another connection, which treats writes of a few rows as too large for memory. */
  final Connection connectWithLittleMemory(String... properties) throws SQLException {
    System.setProperty(Staging.ABOVE, "1500");
    try {
      return connect(properties);
    } finally {
      System.clearProperty(Staging.ABOVE);
    }
  }

  /** Another connection, with auto-commit off. */
  final Connection transaction() throws SQLException {
    Connection other = connect();
    other.setAutoCommit(false);
    return other;
  }

  /** Skips the rest of the test where Java functions are refused. */
  final void requireJavaFunctions() {
    assumeTrue(database.runsJavaFunctions(), "The thin driver runs no Java function.");
  }

  final int run(String... statements) throws SQLException {
    return Sql.run(connection, statements);
  }

  final List<String> query(String sql) throws SQLException {
    return Sql.rows(connection, sql);
  }
}
