package io.bennu.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.conformance.Sql;
import io.bennu.conformance.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlywayTest {
  private static final String HISTORY = "\"flyway_schema_history\"";

  @TempDir
  Path scripts;

  private void script(String name, String sql) throws IOException {
    Files.writeString(scripts.resolve(name + ".sql"), sql);
  }

  private FluentConfiguration configure(String url) {
    return Flyway.configure()
        .dataSource(url, null, null)
        .locations("filesystem:" + scripts)
        .cleanDisabled(false);
  }

  private static List<String> states(Flyway flyway) {
    return Arrays.stream(flyway.info().all())
        .map(migration -> migration.getDescription() + " " + migration.getState())
        .toList();
  }

  private static List<String> query(TestDatabase database, String sql) throws SQLException {
    try (Connection connection = database.connect()) {
      return Sql.rows(connection, sql);
    }
  }

  @OnEveryUrl
  void migratesValidatesRepairsAndCleans(TestDatabase database) throws Exception {
    script("V1__people", """
        // Phoenix's kind of comment; it's not a statement
        CREATE SEQUENCE person_id;
        CREATE TABLE person (id BIGINT PRIMARY KEY, name VARCHAR);
        INSERT INTO person VALUES (NEXT VALUE FOR person_id, E'O\\'Neil; Al'); /* one; two */
        INSERT INTO person VALUES (NEXT VALUE FOR person_id, 'C:\\');
        """);
    script("V2__shout", """
        ALTER TABLE person ADD shout VARCHAR;
        UPDATE person SET shout = UPPER(name);
        -- This needs the rows above.
        ALTER TABLE person ALTER COLUMN shout SET NOT NULL;
        ALTER TABLE person DROP COLUMN name;
        CREATE UNIQUE INDEX by_shout ON person (shout);
        CREATE SCHEMA elsewhere;
        USE elsewhere;
        """);
    script("R__names", "CREATE OR REPLACE VIEW names AS SELECT shout FROM person;");
    Flyway flyway = configure(database.url()).load();
    assertThat(states(flyway)).containsExactly("people PENDING", "shout PENDING", "names PENDING");
    assertThat(flyway.migrate().migrationsExecuted).isEqualTo(3);
    assertThat(flyway.migrate().migrationsExecuted).isZero();
    assertThat(query(database, "SELECT * FROM names ORDER BY 1"))
        .containsExactly("C:\\", "O'NEIL; AL");

    script("V3__more", "INSERT INTO person VALUES (3, 'BO'); INSERT INTO person VALUES (1, 'CY');");
    Flyway failing = configure(database.url()).load();
    assertThatThrownBy(failing::migrate).hasMessageContaining("23505");
    assertThat(states(failing)).contains("more FAILED");
    assertThat(query(database, "SELECT COUNT(*) FROM person")).containsExactly("2");

    script("V3__more", "INSERT INTO person VALUES (3, 'BO');");
    script("V2__shout", "-- Edited after it ran.");
    Flyway mended = configure(database.url()).load();
    assertThat(mended.validateWithResult().invalidMigrations)
        .extracting(invalid -> invalid.version)
        .containsExactly("2", "3");
    mended.repair();
    assertThat(mended.migrate().migrationsExecuted).isEqualTo(1);
    mended.validate();
    assertThat(
            query(database, "SELECT \"version\" FROM " + HISTORY + " ORDER BY \"installed_rank\""))
        .containsExactly("1", "2", "NULL", "3");

    try (Connection connection = database.connect()) {
      if (database.runsJavaFunctions()) {
        Sql.run(connection, "CREATE FUNCTION root(DOUBLE) RETURNS DOUBLE AS 'java.lang.Math.sqrt'");
      }
      mended.clean();
      assertThat(Sql.rows(connection.getMetaData().getTables(null, "", null, null)))
          .isEmpty();
    }
    assertThat(query(database, "SELECT * FROM information_schema.routines")).isEmpty();
  }

  @OnEveryUrl
  void twoMigratorsRunEachMigrationOnce(TestDatabase database) throws Exception {
    script("V1__log", "CREATE TABLE log (step INTEGER);");
    for (int step = 2; step <= 6; step++) {
      script("V" + step + "__step", "INSERT INTO log VALUES (" + step + ");");
    }
    CyclicBarrier start = new CyclicBarrier(2);
    Callable<Integer> migrator = () -> {
      Flyway flyway = configure(database.url()).load();
      start.await();
      return flyway.migrate().migrationsExecuted;
    };
    ExecutorService threads = Executors.newFixedThreadPool(2);
    List<Future<Integer>> counts = threads.invokeAll(List.of(migrator, migrator));
    threads.shutdown();
    assertThat(counts.get(0).get() + counts.get(1).get()).isEqualTo(6);
    assertThat(query(database, "SELECT step FROM log ORDER BY step"))
        .containsExactly("2", "3", "4", "5", "6");
  }

  @OnEveryUrl
  void keepsToItsSchema(TestDatabase database) throws Exception {
    script("V1__item", "CREATE TABLE item (id INTEGER PRIMARY KEY);");
    try (Connection connection = database.connect()) {
      Sql.run(
          connection,
          "CREATE TABLE \"myXshop\".item (id INTEGER)",
          "CREATE TABLE item (id INTEGER)");
      Flyway flyway = configure(database.url()).schemas("my_shop").load();
      flyway.migrate();
      assertThat(Sql.rows(connection, "SELECT COUNT(*) FROM \"my_shop\".item"))
          .containsExactly("0");
      flyway.clean();
      assertThat(
              Sql.rows(connection.getMetaData().getTables(null, null, "ITEM", null), "TABLE_SCHEM"))
          .containsExactly("NULL", "myXshop");
      assertThat(Sql.rows(connection.getMetaData().getSchemas(null, "my%"), "TABLE_SCHEM"))
          .containsExactly("myXshop");
    }
  }

  @Test
  void takesOverAPhoenixDatabaseFromABaseline() throws Exception {
    script("V2__", "UPSERT INTO note VALUES (1, 'it\\'s; so');");
    try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.MEM);
        Connection connection = database.connect()) {
      Sql.run(connection, "CREATE TABLE note (id INTEGER PRIMARY KEY, body VARCHAR)");
      FluentConfiguration settings = configure(database.url() + ";Mode=phoenix");
      assertThatThrownBy(settings.load()::migrate).hasMessageContaining("non-empty schema");
      Flyway flyway = settings
          .baselineOnMigrate(true)
          .baselineDescription("Phoenix's \\ tables")
          .load();
      flyway.migrate();
      flyway.validate();
      assertThat(states(flyway)).hasSize(2).startsWith("Phoenix's \\ tables BASELINE");
      assertThat(Sql.rows(connection, "SELECT body FROM note")).containsExactly("it's; so");
    }
  }

  @Test
  void waitsForALiveHolderAndOutlastsADeadOne() throws Exception {
    script("V2__log", "CREATE TABLE log (step INTEGER);");
    try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.MEM);
        Connection holder = database.connect()) {
      Flyway flyway = configure(database.url()).load();
      flyway.baseline();
      String lock = "UPSERT INTO " + HISTORY
          + " (\"installed_rank\", \"version\", \"checksum\", \"execution_time\")"
          + " VALUES (-100, 'other', %d, 0)";
      Sql.run(holder, lock.formatted(600_000));
      CompletableFuture<Integer> waiter =
          CompletableFuture.supplyAsync(() -> flyway.migrate().migrationsExecuted);
      Thread.sleep(500);
      assertThat(waiter).isNotDone();
      Sql.run(holder, lock.formatted(1));
      assertThat(waiter.get()).isEqualTo(1);
    }
  }

  @Test
  void aMigratorThatLostTheLockRecordsNothing() throws Exception {
    script("V1__stall", """
        CREATE TABLE log (step INTEGER);
        DELETE FROM "flyway_schema_history" WHERE "installed_rank" < 0;
        COMMIT;
        INSERT INTO log VALUES (1);
        """);
    try (TestDatabase database = TestDatabase.create(TestDatabase.Kind.MEM)) {
      assertThatThrownBy(configure(database.url()).load()::migrate)
          .isInstanceOf(FlywayException.class)
          .hasMessageContaining("taken over the lock");
      assertThat(query(database, "SELECT * FROM log")).isEmpty();
      assertThat(query(database, "SELECT * FROM " + HISTORY)).isEmpty();
    }
  }
}
