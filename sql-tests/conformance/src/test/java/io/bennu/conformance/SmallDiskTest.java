package io.bennu.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.exec.spill.Workspace;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Fills a real disk: that of the empty folder which the property names, of about 64 MB. */
@EnabledIfSystemProperty(named = SmallDiskTest.FOLDER, matches = ".+")
class SmallDiskTest {
  static final String FOLDER = "bennu.smallDisk";

  private static final int ROWS_PER_COMMIT = 50;
  private static final String SORT = "SELECT k FROM t ORDER BY v";

  private final Path disk = Path.of(System.getProperty(FOLDER));
  private final Path ballast = disk.resolve("ballast");
  private final Random random = new Random(1);
  private long rows;

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:bennu:file:" + disk.resolve("db"));
  }

  @Test
  void refusesWritesAnswersReadsAndRecovers() throws Exception {
    Files.write(ballast, new byte[(int) (disk.toFile().getUsableSpace() * 3 / 4)]);
    System.setProperty(Workspace.MOST_HELD, "100000");
    try {
      try (Connection connection = connect();
          Statement sql = connection.createStatement()) {
        sql.execute("CREATE TABLE t (k BIGINT PRIMARY KEY, v VARBINARY)");
        assertFull(() -> commit(connection, Integer.MAX_VALUE));
        assertThat(count(sql, "SELECT k FROM t")).isEqualTo(rows);
        takeLastByte();
        assertRefusesUntilThereIsRoom(connection, sql);
        takeLastByte();
      }
      try (Connection connection = connect();
          Statement sql = connection.createStatement()) {
        takeLastByte();
        assertRefusesUntilThereIsRoom(connection, sql);
      }
    } finally {
      System.clearProperty(Workspace.MOST_HELD);
    }
  }

  @Test
  void droppingATableMakesRoom() throws Exception {
    Files.write(ballast, new byte[(int) (disk.toFile().getUsableSpace() * 3 / 4)]);
    try (Connection connection = connect();
        Statement sql = connection.createStatement()) {
      sql.execute("CREATE TABLE kept (k BIGINT PRIMARY KEY)");
      sql.execute("UPSERT INTO kept VALUES (1)");
      sql.execute("CREATE TABLE t (k BIGINT PRIMARY KEY, v VARBINARY)");
      assertFull(() -> commit(connection, Integer.MAX_VALUE));
      long free = disk.toFile().getUsableSpace();

      sql.execute("ALTER TABLE t SET HISTORY = '0 seconds'");
      sql.execute("DROP TABLE t");
      awaitFree(free * 3 / 2);
      sql.execute("CREATE TABLE t (k BIGINT PRIMARY KEY, v VARBINARY)");
      commit(connection, 200);
      assertThat(count(sql, "SELECT k FROM kept")).isEqualTo(1);
    }
  }

  @Test
  void workThatFillsTheDiskAndFailsGivesItsSpaceBack() throws Exception {
    try (Connection connection = connect();
        Statement sql = connection.createStatement()) {
      sql.execute("CREATE TABLE t (k BIGINT PRIMARY KEY, v VARBINARY)");
      commit(connection, 100);
      sql.execute("COMPACT TABLE t");
      commit(connection, 1_000);
      Files.write(
          ballast,
          new byte[(int) (disk.toFile().getUsableSpace() - disk.toFile().getTotalSpace() / 6)]);
      long free = disk.toFile().getUsableSpace();

      assertFull(() -> sql.execute("COMPACT TABLE t"));
      awaitFree(free * 9 / 10);
      commit(connection, 100);
      assertThat(count(sql, "SELECT k FROM t")).isEqualTo(rows);
    }
  }

  private void awaitFree(long bytes) throws InterruptedException {
    for (int i = 0; i < 600 && disk.toFile().getUsableSpace() < bytes; i++) {
      Thread.sleep(100);
    }
  }

  @AfterEach
  void empty() throws IOException {
    try (Stream<Path> paths = Files.walk(disk)) {
      paths
          .skip(1)
          .sorted(Comparator.reverseOrder())
          .forEach(path -> path.toFile().delete());
    }
  }

  private void assertRefusesUntilThereIsRoom(Connection connection, Statement sql)
      throws SQLException, IOException {
    assertFull(() -> commit(connection, Integer.MAX_VALUE));
    takeLastByte();
    assertFull(() -> sql.execute("CREATE INDEX i ON t (v)"));
    assertFull(() -> sql.execute("CREATE TABLE u AS SELECT * FROM t"));
    assertFull(() -> sql.execute("COMPACT TABLE t"));
    assertFull(() -> count(sql, SORT));
    assertThat(count(sql, "SELECT k FROM t")).isEqualTo(rows);

    Files.delete(ballast);
    commit(connection, 10);
    sql.execute("COMPACT TABLE t");
    sql.execute("CREATE TABLE u AS SELECT k FROM t");
    sql.execute("DROP TABLE u");
    assertThat(count(sql, SORT)).isEqualTo(rows);
  }

  private static void assertFull(ThrowingCallable statement) {
    assertThatThrownBy(statement)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).as("%s", e).isEqualTo("53100"));
  }

  private void commit(Connection connection, int times) throws SQLException {
    try (PreparedStatement upsert = connection.prepareStatement("UPSERT INTO t VALUES (?, ?)")) {
      for (int commit = 0; commit < times; commit++) {
        for (int row = 0; row < ROWS_PER_COMMIT; row++) {
          byte[] value = new byte[200];
          random.nextBytes(value);
          upsert.setLong(1, rows + row);
          upsert.setBytes(2, value);
          upsert.addBatch();
        }
        upsert.executeBatch();
        rows += ROWS_PER_COMMIT;
      }
    }
  }

  private static long count(Statement sql, String query) throws SQLException {
    try (ResultSet result = sql.executeQuery(query)) {
      long count = 0;
      while (result.next()) {
        count++;
      }
      return count;
    }
  }

  private void takeLastByte() throws IOException {
    try (OutputStream out = new FileOutputStream(ballast.toFile(), true)) {
      assertThatThrownBy(() -> {
            while (true) {
              out.write(new byte[4096]);
            }
          })
          .isInstanceOf(IOException.class);
    }
  }
}
