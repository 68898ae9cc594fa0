package io.bennu.clients.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.flywaydb.core.Flyway;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Schema tools and applications work for users who are no admins. */
class GrantedToolsTest {
  private final TestDatabase database = TestDatabase.create(TestDatabase.Kind.MEM);
  private Connection owner;

  @BeforeEach
  void makeUsers() throws SQLException {
    owner = database.connect();
    Sql.run(
        owner,
        "CREATE USER root PASSWORD 'r' ADMIN",
        "CREATE USER builder PASSWORD 'p'",
        "CREATE USER app PASSWORD 'p'",
        "CREATE SCHEMA lib",
        "GRANT ALL ON SCHEMA lib TO builder",
        "GRANT SELECT, UPSERT, DELETE, USAGE ON SCHEMA lib TO app");
  }

  @AfterEach
  void close() throws Exception {
    owner.close();
    database.close();
  }

  private String url(String user) {
    return database.url() + ";schema=LIB;password=p;user=" + user;
  }

  @Test
  void hibernateBuildsAsOneUserAndWorksAsAnother() throws SQLException {
    try (SessionFactory built = Library.open(url("builder"), "create-drop");
        SessionFactory app = Library.open(url("app"), "validate")) {
      app.inTransaction(session -> {
        Library.Author author = new Library.Author();
        author.name = "Austen";
        session.persist(author);
      });
      app.inTransaction(session ->
          session.createMutationQuery("update Author set name = upper(name)").executeUpdate());
      assertThat(Sql.rows(owner, "SELECT name FROM lib.author")).containsExactly("AUSTEN");
      built.getSchemaManager().truncateMappedObjects();
      assertThat(Sql.rows(owner, "SELECT name FROM lib.author")).isEmpty();
    }
    assertThat(Sql.rows(owner, "SHOW TABLES IN lib LIKE 'AUTHOR'")).isEmpty();
  }

  @Test
  void flywayMigratesAndCleans(@TempDir Path scripts) throws Exception {
    Files.writeString(scripts.resolve("V1__all.sql"), """
        CREATE SEQUENCE n;
        CREATE TABLE t (k BIGINT PRIMARY KEY, v VARCHAR);
        INSERT INTO t VALUES (NEXT VALUE FOR n, 'a');
        CREATE UNIQUE INDEX by_v ON t (v);
        CREATE OR REPLACE VIEW vs AS SELECT v FROM t;
        """);
    Flyway flyway = Flyway.configure()
        .dataSource(url("builder"), null, null)
        .locations("filesystem:" + scripts)
        .cleanDisabled(false)
        .load();
    flyway.migrate();
    assertThat(Sql.rows(
            owner, "SELECT v, \"installed_by\" FROM lib.vs, lib.\"flyway_schema_history\""))
        .containsExactly("a | BUILDER");
    flyway.clean();
    assertThat(Sql.rows(owner, "SHOW TABLES IN lib")).isEmpty();
    assertThat(flyway.migrate().migrationsExecuted).isEqualTo(1);
  }
}
