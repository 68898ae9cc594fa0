package io.bennu.conformance.limits;

import static io.bennu.conformance.limits.Texts.joined;
import static io.bennu.conformance.limits.Texts.list;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.JavaProcess;
import io.bennu.conformance.ServerProcess;
import io.bennu.conformance.Sql;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With the smallest heap that the manual allows. The JVM ends at its first OutOfMemoryError. */
@Timeout(600)
class SmallHeapTest {
  private static final String STORAGE_REQUESTS = "Bytes in requests to the storage port";
  private static final String AVATICA_REQUEST = "Bytes in a request to the Avatica port";
  private static final String COLUMN_LISTS = "Lists of columns in a large commit";

  /** SmallDiskTest fills the disk. */
  private static final String TRANSACTION = "A transaction or a batch of parameters";

  static final Set<String> ROWS =
      Set.of(STORAGE_REQUESTS, AVATICA_REQUEST, COLUMN_LISTS, TRANSACTION);

  private static final List<String> FLAGS = List.of(
      "-Xmx" + HeapTrials.HEAP_BYTES,
      "-XX:+UseG1GC",
      "-XX:+ExitOnOutOfMemoryError",
      "-XX:TieredStopAtLevel=1");

  @TempDir
  private Path folder;

  private ServerProcess server;
  private String url;

  private Connection serve(boolean thin) throws Exception {
    server = new ServerProcess(folder, FLAGS);
    url = thin ? server.thinUrl() : server.url();
    Connection connection = DriverManager.getConnection(url);
    Trial.prepare(connection);
    return connection;
  }

  @AfterEach
  void stop() {
    if (server != null) {
      server.close();
    }
  }

  @Tag("long")
  @Test
  void anEmbeddedDatabaseKeepsItsLimits() throws Exception {
    // The trials read the table at the same relative path as the tests do.
    Path inner = Files.createDirectories(folder.resolve("a/b"));
    Files.copy(LimitTable.PAGE, Files.createDirectory(folder.resolve("docs")).resolve("limits.md"));
    List<String> arguments = new ArrayList<>(FLAGS);
    arguments.add(HeapTrials.class.getName());
    assertThat(JavaProcess.run(inner, arguments.toArray(String[]::new)).lines())
        .containsAll(HeapTrials.BY_LIMIT.keySet());
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aServerKeepsItsLimits(boolean thin) throws Exception {
    List<String> limits = new ArrayList<>(List.of(
        "Bytes in a value that a query builds",
        "Memory of unfinished result sets",
        "Bytes in a row or a cell that is written"));
    if (thin) {
      limits.addAll(
          0, List.of("Memory to plan a statement", "Memory of a batch of statement texts"));
    }
    try (Connection connection = serve(thin)) {
      for (String limit : limits) {
        Sql.run(connection, "DELETE FROM sink");
        HeapTrials.hold(limit, connection);
      }
    }
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRequestHasItsLimit(boolean thin) throws Exception {
    LimitTable.Row row = LimitTable.row(thin ? AVATICA_REQUEST : STORAGE_REQUESTS);
    // The storage port counts a parameter as it was sent, and twice over as text.
    int share = thin ? 1 : 3;
    Trial trial = Trial.of((connection, n) -> {
      try (PreparedStatement select =
          connection.prepareStatement("SELECT k FROM t WHERE k = 1 AND ? IS NOT NULL")) {
        assertThat(Sql.rows(Sql.bind(select, "v".repeat(n / share)).executeQuery()))
            .containsExactly("1");
      }
    });
    try (Connection connection = serve(thin)) {
      trial.within(0.1).hold(row, row.limitWith(HeapTrials.HEAP_BYTES), connection);
    }
  }

  @Tag("long")
  @Test
  void aLargeCommitHasSoManyListsOfColumns() throws Exception {
    Trial trial = Trial.of((connection, n) -> {
      connection.setAutoCommit(false);
      try {
        Sql.run(connection, "UPSERT INTO sink VALUES ('k', 'v')");
        for (int i = 0; i < n; i++) {
          Sql.run(
              connection,
              "UPSERT INTO wide (k, c%d, d%d) SELECT %d, '', REPEAT('v', 20000)"
                  .formatted(i / 32, i % 32, i));
        }
        connection.commit();
      } finally {
        connection.rollback();
        connection.setAutoCommit(true);
      }
      assertThat(Sql.rows(connection, "SELECT COUNT(*) FROM wide")).containsExactly("" + n);
    });
    try (Connection connection = serve(false)) {
      Sql.run(
          connection,
          "CREATE TABLE wide (k INTEGER PRIMARY KEY, " + list(32, "c# VARCHAR, d# VARCHAR") + ")");
      LimitTable.Row row = LimitTable.row(COLUMN_LISTS);
      trial.hold(row, row.limitWith(0), connection);
    }
  }

  @Tag("long")
  @Test
  void aWriteAndWhatItReturnsOutgrowTheHeap() throws Exception {
    try (Connection connection = serve(true);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("""
            UPSERT INTO sink WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 15000)
            SELECT '' || n, LPAD('' || n, 10000) FROM r RETURNING k, v""")) {
      int count = 0;
      for (; rows.next(); count++) {
        assertThat(rows.getString(2)).hasSize(10_000).endsWith(" " + rows.getString(1));
      }
      assertThat(count).isEqualTo(15_000);
    }
  }

  @Test
  void manyClientsSendLargeFramesAtOnce() throws Exception {
    try (Connection connection = serve(false)) {
      for (String each : List.of(server.url(), server.thinUrl())) {
        url = each;
        sendAndReadLargeValues(connection, 8);
      }
    }
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCrowdCannotExhaustTheHeap(boolean thin) throws Exception {
    try (Connection connection = serve(thin)) {
      for (int round = 0; round < 3; round++) {
        sendAndReadLargeValues(connection, 32);
      }
      Sql.run(
          connection,
          "UPSERT INTO t WITH RECURSIVE r(n) AS (SELECT 3 UNION ALL SELECT n + 1 FROM r WHERE n < 3000) SELECT n, n FROM r");
      for (String query : List.of(
          "SELECT k FROM t WHERE a IN (" + list(60_000, "#") + ")",
          "SELECT REPEAT('a', 8000000 + k) FROM t WHERE k = 1",
          "SELECT MAX(LENGTH(REPEAT('' || k, 20000))) FROM t",
          "SELECT " + list(3_000, "SUM(a + #)") + " FROM t",
          "SELECT MAX(" + joined(3_000, " || ", "a") + ") FROM t")) {
        assertThat(atOnce(6, (client, number) -> Sql.rows(client, query))).isNotEmpty();
      }
      server.check();
    }
  }

  /** Every fourth value is too large for a row, and every eighth for a request. */
  private void sendAndReadLargeValues(Connection connection, int clients) throws Exception {
    Sql.run(connection, "DELETE FROM sink");
    char[] noise = new char[4 << 20];
    Random random = new Random(1);
    for (int i = 0; i < noise.length; i++) {
      noise[i] = (char) ('!' + random.nextInt(90));
    }
    String value = new String(noise);
    List<String> written = atOnce(clients, (client, number) -> {
      try (PreparedStatement upsert = client.prepareStatement("UPSERT INTO sink VALUES (?, ?)")) {
        int times = number % 4 < 3 ? 1 : number % 8 < 7 ? 2 : 9;
        Sql.bind(upsert, "" + number, value.repeat(times)).execute();
      }
    });
    assertThat(Sql.rows(connection, "SELECT k FROM sink"))
        .containsExactlyInAnyOrderElementsOf(written);
    assertThat(atOnce(clients, (client, number) -> {
          for (String read : Sql.rows(client, "SELECT v FROM sink WHERE k < 'a' LIMIT 2")) {
            assertThat(read.equals(value)).isTrue();
          }
        }))
        .isNotEmpty();
  }

  /**
   * The numbers of the clients that were served. The others were refused, and are still connected.
   */
  private List<String> atOnce(int clients, Trial.Work work) throws Exception {
    List<Callable<String>> tasks = new ArrayList<>();
    for (int i = 0; i < clients; i++) {
      int number = i;
      tasks.add(() -> attempt(work, number) ? "" + number : "");
    }
    ExecutorService threads = Executors.newFixedThreadPool(clients);
    try {
      List<String> served = new ArrayList<>();
      for (Future<String> outcome : threads.invokeAll(tasks)) {
        served.add(outcome.get());
      }
      served.removeIf(String::isEmpty);
      return served;
    } finally {
      threads.shutdown();
    }
  }

  private boolean attempt(Trial.Work work, int number) throws Exception {
    try (Connection client = DriverManager.getConnection(url)) {
      try {
        work.run(client, number);
        return true;
      } catch (SQLException e) {
        assertThat(e.getSQLState()).as("%s%n%s", e, server.errors()).isIn("53200", "54000");
        assertThat(Sql.rows(client, "SELECT MIN(k) FROM t")).containsExactly("1");
        return false;
      }
    }
  }
}
