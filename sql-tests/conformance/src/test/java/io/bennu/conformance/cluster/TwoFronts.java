package io.bennu.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Staging;
import io.bennu.api.admin.CheckReport;
import io.bennu.api.admin.CheckRequest;
import io.bennu.cluster.front.Front;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.wire.Service;
import io.bennu.conformance.Sql;
import io.bennu.engine.Engine;
import io.bennu.engine.catalog.Catalog;
import io.bennu.jdbc.Stores;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;

/** Two client processes on a simulated cluster. The first can be stopped at any of its requests. */
final class TwoFronts implements AutoCloseable {
  private static final int LEASE_SECONDS = 35;

  interface Step {
    void run() throws Exception;
  }

  final SimulatedDatabase database = new SimulatedDatabase();
  final SimulatedCluster cluster = database.cluster();

  /** One more process, such as the one that sweeps. */
  final Engine third = new Front(cluster.trusted(cluster.client())).engine();

  final Connection first;
  final Connection second;
  private final List<Connection> opened = new ArrayList<>();
  private final ExecutorService others = Executors.newCachedThreadPool();

  /** The second runs the statements. */
  TwoFronts(String... statements) throws SQLException {
    first = connect(1, "");
    second = connect(2, "");
    Sql.run(second, statements);
  }

  Connection connect(int front, String properties) throws SQLException {
    Connection connection =
        DriverManager.getConnection(database.url(front) + SimulatedProvider.APART + properties);
    opened.add(connection);
    return connection;
  }

  /** One of the first process, on which every commit is a large one. */
  Connection staging() throws SQLException {
    return staging("");
  }

  Connection staging(String properties) throws SQLException {
    System.setProperty(Staging.ABOVE, "0");
    try {
      return connect(1, properties);
    } finally {
      System.clearProperty(Staging.ABOVE);
    }
  }

  /** Gives the numbers from 1 on as the column I of N. */
  static String numbers(int count) {
    return "WITH RECURSIVE d (i) AS (VALUES 0 UNION ALL SELECT i + 1 FROM d WHERE i < 199),"
        + " n (i) AS (SELECT a.i * 200 + b.i + 1 FROM d a, d b WHERE a.i * 200 + b.i < " + count
        + ") ";
  }

  /** Shows the number of each request that this thread makes from the first process in the work. */
  void atEachRequest(IntConsumer hook, Step work) throws Exception {
    Thread own = Thread.currentThread();
    int[] count = {0};
    database.client(1).beforeEachCall(request -> {
      if (Thread.currentThread().equals(own)) {
        hook.accept(count[0]++);
      }
    });
    try {
      work.run();
    } finally {
      database.client(1).beforeEachCall(request -> {});
    }
  }

  /** Runs a step once, when a region is about to store the first row of a table's or an index's. */
  void beforeFirstRowOf(String name, Step step) {
    AtomicBoolean done = new AtomicBoolean();
    database.client(1).beforeEachCall(request -> {
      if (isFor(Service.WRITE, request) && !regionsOf(name).isEmpty() && !done.getAndSet(true)) {
        unchecked(step);
      }
    });
  }

  static boolean isFor(Service service, byte[] request) {
    return request[1] == service.letter();
  }

  /** The ask follows the version, the service and a ticket of three numbers. */
  static boolean asksOracle(int ask, byte[] request) {
    return isFor(Service.ORACLE, request) && request[2 + 3 * Long.BYTES] == ask;
  }

  static void unchecked(Step step) {
    try {
      step.run();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  /** Starts a statement, and returns once it has ended or seems to wait for a lock. */
  Future<Integer> start(Connection connection, String sql) {
    Future<Integer> running = others.submit(() -> Sql.run(connection, sql));
    endsWithin(30, running);
    return running;
  }

  static boolean endsWithin(long millis, Future<Integer> running) {
    try {
      running.get(millis, TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException | InterruptedException ignored) {
      // The caller asks for the outcome.
    }
    return running.isDone();
  }

  /** Cuts the first process off for as long as its lease lasts. */
  void expireFirst() {
    database.client(1).cutOff();
    cluster.passSeconds(LEASE_SECONDS, third::catchUp);
  }

  /** The storages of indexes that are neither in the catalog nor dropped. */
  long unownedStorages() {
    third.catchUp();
    Catalog catalog = third.parts().catalog();
    return catalog.all().stream()
        .filter(table -> table.definition().isStorage()
            && table.definition().drop() == null
            && catalog.objects().get(table.id()) == null)
        .count();
  }

  /** Those of the first table or index of this name. */
  List<SimulatedRegion> regionsOf(String name) {
    return cluster.tables().stream()
        .filter(table -> table.startsWith(name + "-"))
        .min(Comparator.comparingLong(Layout::idOf))
        .map(cluster::regions)
        .orElse(List.of());
  }

  CheckReport check() throws SQLException {
    return (CheckReport) Stores.of(second).administer(new CheckRequest());
  }

  void requireSound(long indexes) throws SQLException {
    CheckReport report = check();
    assertThat(report.problems()).isEmpty();
    assertThat(report.indexes()).isEqualTo(indexes);
  }

  @Override
  public void close() throws SQLException {
    others.shutdownNow();
    for (Connection connection : opened) {
      connection.close();
    }
    third.close();
    database.close();
  }
}
