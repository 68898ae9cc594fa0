package io.bennu.conformance.cluster;

import static io.bennu.conformance.Sql.bind;
import static io.bennu.conformance.Sql.fails;
import static io.bennu.conformance.Sql.rows;
import static io.bennu.conformance.Sql.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cluster.door.Door;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An ordinary user's session, which runs in a region server. */
class HostedSessionTest {
  private static final String COUNT = "SELECT COUNT(*) FROM t";

  private final SimulatedDatabase database = new SimulatedDatabase();
  private final SimulatedCluster cluster = database.cluster();
  private Connection root;
  private Connection ann;

  @BeforeEach
  void open() throws SQLException {
    root = DriverManager.getConnection(database.url());
    run(
        root,
        "CREATE USER root PASSWORD 'r' ADMIN",
        "CREATE USER ann PASSWORD 'a'",
        "CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER, v VARBINARY)",
        "GRANT ALL ON t TO ann");
    ann = DriverManager.getConnection(database.url(2), "ann", "a");
  }

  @AfterEach
  void close() throws SQLException {
    ann.close();
    root.close();
    database.close();
  }

  private void moveTheDoor() {
    for (SimulatedRegion region : cluster.regions(Door.TABLE)) {
      cluster.move(Door.TABLE, region.range().start(), 1 - region.server());
    }
  }

  @Test
  void lostAndRepeatedRequestsLoseAndRepeatNothing() throws SQLException {
    Random random = new Random(3);
    byte[][] values = new byte[8][];
    cluster.disturbRequests(3, 0.3);
    try (PreparedStatement put = ann.prepareStatement("UPSERT INTO t VALUES (?, 0, ?)")) {
      for (int k = 0; k < values.length; k++) {
        values[k] = new byte[random.nextInt(900_000) + 1];
        random.nextBytes(values[k]);
        bind(put, k, values[k]).executeUpdate();
      }
    }
    for (int i = 0; i < 40; i++) {
      run(ann, "UPDATE t SET n = n + 1 WHERE k = 0");
    }
    try (Statement statement = ann.createStatement();
        ResultSet result = statement.executeQuery("SELECT v FROM t ORDER BY k")) {
      for (byte[] value : values) {
        assertThat(result.next()).isTrue();
        assertThat(result.getBytes(1)).isEqualTo(value);
      }
      assertThat(result.next()).isFalse();
    }
    try (Statement statement = ann.createStatement();
        ResultSet abandoned = statement.executeQuery("SELECT a.v FROM t a, t b")) {
      for (int row = 0; row < 3; row++) {
        assertThat(abandoned.next()).isTrue();
      }
      assertThat(rows(ann, COUNT)).containsExactly("8");
    }
    assertThat(rows(ann, COUNT)).containsExactly("8");
    assertThat(rows(root, "SELECT n FROM t WHERE k = 0")).containsExactly("40");
  }

  @Test
  void aRevokeOrAGrantElsewhereBindsTheNextStatement() throws SQLException {
    try (PreparedStatement put = ann.prepareStatement("UPSERT INTO t (k) VALUES (?)");
        PreparedStatement get = ann.prepareStatement(COUNT)) {
      for (int k = 1; k <= 10; k++) {
        bind(put, k).executeUpdate();
        assertThat(rows(get.executeQuery())).containsExactly("" + k);
        run(root, "REVOKE UPSERT ON t FROM ann");
        fails("42501", bind(put, -k)::executeUpdate);
        run(root, "REVOKE SELECT ON t FROM ann");
        fails("42501", get::executeQuery);
        run(root, "GRANT ALL ON t TO ann");
      }
    }
    assertThat(rows(root, "SELECT MIN(k) FROM t")).containsExactly("1");
    for (String name : List.of("u", "v", "w")) {
      run(
          root,
          "CREATE TABLE " + name + " (k INTEGER PRIMARY KEY)",
          "GRANT SELECT ON " + name + " TO ann");
      assertThat(rows(ann, "SELECT k FROM " + name)).isEmpty();
    }
  }

  @Test
  void aDemotionElsewhereBindsTheNextCallOfEachKind() throws SQLException {
    run(root, "CREATE SEQUENCE s CACHE 1", "CREATE TABLE h (k INTEGER PRIMARY KEY)");
    root.unwrap(CellStore.class).createTable("r", Family.named("A"));
    run(root, "ALTER USER ann ADMIN");
    AtomicInteger texts = new AtomicInteger();
    CellTable raw = ann.unwrap(CellStore.class).table("r");
    try (PreparedStatement draw = ann.prepareStatement("SELECT NEXT VALUE FOR s");
        PreparedStatement empty = ann.prepareStatement("SELECT * FROM h")) {
      for (ThrowingCallable call : List.<ThrowingCallable>of(
          () -> rows(draw.executeQuery()),
          () -> rows(empty.executeQuery()),
          () -> raw.mutate(List.of(Mutation.of("one").put("A", "q", "value"))),
          () -> ann.prepareStatement("SELECT k AS n" + texts.incrementAndGet() + " FROM h")
              .close())) {
        run(root, "ALTER USER ann ADMIN");
        assertThatCode(call).doesNotThrowAnyException();
        run(root, "ALTER USER ann NO ADMIN");
        fails("42501", call);
      }
    }
  }

  @Test
  void aUserWhoIsBoundToATenantReachesNoOther() throws SQLException {
    run(
        root,
        "CREATE TABLE m (tenant VARCHAR, k INTEGER, PRIMARY KEY (tenant, k)) MULTI_TENANT = TRUE",
        "UPSERT INTO m VALUES ('acme', 1), ('other', 2)",
        "CREATE USER app PASSWORD 'p' TENANT 'acme'",
        "GRANT ALL ON m TO app");
    try (Connection app = DriverManager.getConnection(database.url(2), "app", "p")) {
      run(app, "UPSERT INTO m VALUES (3)");
      assertThat(rows(app, "SELECT * FROM m")).containsExactly("1", "3");
    }
    assertThat(rows(root, "SELECT * FROM m")).containsExactly("acme | 1", "acme | 3", "other | 2");
    fails(
        "28000",
        () -> DriverManager.getConnection(database.url(2) + ";TenantId=other", "app", "p"));
  }

  @Test
  void aTimeoutStopsTheStatementAndKeepsTheSession() throws SQLException {
    try (Statement statement = ann.createStatement()) {
      statement.setQueryTimeout(1);
      fails("57014", () -> rows(statement.executeQuery("""
          WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 900)
          SELECT MAX(a.n * b.n + c.n * d.n) FROM r a, r b, r c, r d""")));
    }
    assertThat(rows(ann, COUNT)).containsExactly("0");
  }

  @Test
  void aMovedRegionEndsTheSessionAndAPoolReplacesIt() throws SQLException {
    HikariConfig config = new HikariConfig();
    config.setJdbcUrl(database.url(2));
    config.setUsername("ann");
    config.setPassword("a");
    config.setMaximumPoolSize(1);
    ann.setAutoCommit(false);
    run(ann, "UPSERT INTO t (k) VALUES (1)");
    try (HikariDataSource pool = new HikariDataSource(config)) {
      try (Connection lent = pool.getConnection()) {
        moveTheDoor();
        assertThat(fails("08006", () -> rows(lent, COUNT)).getMessage()).contains("region moved");
      }
      try (Connection lent = pool.getConnection()) {
        assertThat(rows(lent, COUNT)).containsExactly("0");
      }
    }
    assertThat(ann.isValid(0)).isFalse();
  }

  @Test
  void aRegionThatMovesDuringACommitLeavesItsOutcomeUnknown() throws SQLException {
    ann.setAutoCommit(false);
    run(ann, "UPSERT INTO t (k) VALUES (1), (2)");
    AtomicBoolean first = new AtomicBoolean(true);
    Semaphore writing = new Semaphore(0);
    Semaphore killed = new Semaphore(0);
    cluster.duringWrites(() -> {
      if (first.getAndSet(false)) {
        writing.release();
        killed.acquireUninterruptibly();
      }
    });
    CompletableFuture<Void> killer = CompletableFuture.runAsync(() -> {
      writing.acquireUninterruptibly();
      moveTheDoor();
    });
    fails("08007", ann::commit);
    killer.join();
    killed.release();
    assertThat(rows(root, COUNT).get(0)).isIn("0", "2");
  }

  @Test
  void aKilledServerEndsTheSession() throws SQLException {
    database.cluster().kill(0);
    database.cluster().kill(1);
    fails("08006", () -> rows(ann, COUNT));
    try (Connection again = DriverManager.getConnection(database.url(2), "ann", "a")) {
      assertThat(rows(again, COUNT)).containsExactly("0");
    }
  }

  @Test
  void aRegionThatDoesNotAnswerFailsTheCheckOfAConnection() throws SQLException {
    Semaphore never = new Semaphore(0);
    database.client(2).beforeEachCall(request -> never.acquireUninterruptibly());
    assertThat(ann.isValid(1)).isFalse();
    never.release(Integer.MAX_VALUE);
    fails("08006", () -> rows(ann, COUNT));
  }
}
