package io.bennu.conformance.grants;

import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.bennu.conformance.TestDatabase;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A served database with an admin, a user without grants, and a table that has a secret family. */
abstract class Office {
  /** Each hidden name or value holds one of these, so that a message can be searched for them. */
  private static final String HIDDEN = "(?is).*(salary|pay\\b|7001|7002|7003|vault).*";

  final TestDatabase database = TestDatabase.create(kind());
  Connection root;
  Connection ann;

  TestDatabase.Kind kind() {
    return TestDatabase.Kind.SERVER;
  }

  @BeforeEach
  void open() throws SQLException {
    root = database.connect();
    run(root, "CREATE USER root PASSWORD 'r' ADMIN", "CREATE USER ann PASSWORD 'a'", """
        CREATE TABLE hr.staff (id INTEGER PRIMARY KEY, card.name VARCHAR, card.site VARCHAR,
          pay.salary INTEGER) DISABLE_WAL = TRUE""", """
        UPSERT INTO hr.staff VALUES
          (1, 'Ann', 'Oslo', 7001), (2, 'Bob', 'Oslo', 7002), (3, 'Cy', 'Rome', 7003)""");
    ann = database.connect("user=ann", "password=a");
  }

  @AfterEach
  void close() throws Exception {
    ann.close();
    root.close();
    database.close();
  }

  void admin(String... statements) throws SQLException {
    run(root, statements);
  }

  /** Each fails with 42501, and says nothing hidden that its own text does not. */
  void refused(String... statements) {
    for (String sql : statements) {
      failsDiscreetly("42501", sql);
    }
  }

  void failsDiscreetly(String sqlState, String sql) {
    SQLException failure = catchThrowableOfType(SQLException.class, () -> {
      try (Statement statement = ann.createStatement()) {
        if (statement.execute(sql)) {
          rows(statement.getResultSet());
        }
      }
    });
    assertThat((Throwable) failure).as(sql).isNotNull();
    assertThat(failure.getSQLState()).as(sql + ": " + failure).isEqualTo(sqlState);
    if (!sql.matches(HIDDEN)) {
      assertThat(failure.getMessage()).as(sql).doesNotMatch(HIDDEN);
    }
  }

  /** All that the user can learn of the catalog, as one text. */
  String catalog() throws SQLException {
    List<String> all = new ArrayList<>();
    DatabaseMetaData meta = ann.getMetaData();
    for (String system : rows(
        meta.getTables(null, null, null, new String[] {"SYSTEM TABLE"}),
        "TABLE_SCHEM",
        "TABLE_NAME")) {
      if (!system.contains("QUERIES") && !system.contains("SESSIONS")) {
        all.addAll(rows(ann, "SELECT * FROM \"" + system.replace(" | ", "\".\"") + "\""));
      }
    }
    all.addAll(rows(meta.getSchemas()));
    all.addAll(rows(meta.getColumns(null, null, null, null)));
    all.addAll(rows(meta.getTablePrivileges(null, null, null)));
    for (String listing : List.of("TABLES", "SCHEMAS", "GRANTS")) {
      all.addAll(rows(ann, "SHOW " + listing));
    }
    return String.join("\n", all);
  }

  static void assertHidesSecrets(String text) {
    assertThat(text.lines().filter(line -> line.matches(HIDDEN))).isEmpty();
  }
}
