package io.bennu.conformance.turmoil;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.conformance.turmoil.Books.Receipt;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * Tellers, an auditor and a reader at work on the {@link Books}. They may meet a conflict, and no
 * other failure: whatever happens to the servers, a call goes on until it is answered.
 */
public final class Clients implements AutoCloseable {
  /** Those from this number on are the caller's. */
  public static final int TELLERS = 4;

  private static final long PATIENCE_SECONDS = 300;

  private interface Round {
    void run(Connection connection, int number) throws SQLException;
  }

  private final List<String> urls;
  private final Set<Receipt> acknowledged = ConcurrentHashMap.newKeySet();
  private final Set<Receipt> refused = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> running = new ArrayList<>();
  private final AtomicInteger audits = new AtomicInteger();
  private final AtomicInteger scans = new AtomicInteger();
  private volatile boolean stopping;

  /** Starts them, spread over some URLs of one database. */
  public Clients(List<String> urls, long seed) {
    this.urls = urls;
    for (int teller = 0; teller < TELLERS; teller++) {
      int id = teller;
      Random random = new Random(seed + teller);
      start((connection, number) -> tell(connection, new Receipt(id, number), random));
    }
    start((connection, number) -> {
      audit(connection);
      audits.incrementAndGet();
    });
    start((connection, number) -> {
      AtomicInteger row = new AtomicInteger();
      Books.browse(connection, number % 2 == 1, () -> {
        if (row.incrementAndGet() % 100 == 0) {
          LockSupport.parkNanos(2_000_000);
        }
      });
      scans.incrementAndGet();
    });
  }

  private void start(Round round) {
    String url = urls.get(running.size() % urls.size());
    running.add(threads.submit(() -> {
      try (Connection connection = DriverManager.getConnection(url)) {
        for (int number = 0; !stopping; number++) {
          round.run(connection, number);
        }
      }
      return null;
    }));
  }

  private void tell(Connection connection, Receipt receipt, Random random) throws SQLException {
    connection.setAutoCommit(false);
    try {
      Books.transfer(connection, receipt, 1 + random.nextInt(3), random);
      connection.commit();
      acknowledge(receipt);
    } catch (SQLException e) {
      if (!"40001".equals(e.getSQLState())) {
        throw e;
      }
      connection.rollback();
      refused.add(receipt);
    }
  }

  /** Every later audit must find the commit. */
  public void acknowledge(Receipt receipt) {
    acknowledged.add(receipt);
  }

  private Set<Receipt> audit(Connection connection) throws SQLException {
    Set<Receipt> due = Set.copyOf(acknowledged);
    connection.setAutoCommit(false);
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    Set<Receipt> found = Books.audit(connection);
    connection.commit();
    assertThat(due.stream().filter(receipt -> !found.contains(receipt)))
        .as("lost")
        .isEmpty();
    assertThat(refused.stream().filter(found::contains))
        .as("refused, yet there")
        .isEmpty();
    return found;
  }

  /** Returns once more commits, a whole audit and a whole scan have been made. */
  public void awaitProgress() throws Exception {
    int commitsDue = acknowledged.size() + 2 * TELLERS;
    int auditsDue = audits.get() + 1;
    int scansDue = scans.get() + 1;
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (acknowledged.size() < commitsDue || audits.get() < auditsDue || scans.get() < scansDue) {
      for (Future<?> client : running) {
        if (client.isDone()) {
          client.get();
        }
      }
      assertThat(deadline - System.nanoTime()).as("stuck at %s", this).isPositive();
      Thread.sleep(10);
    }
  }

  /** Stops them, and returns the commits that a last audit finds. */
  public Set<Receipt> finish() throws SQLException, InterruptedException, ExecutionException {
    stopping = true;
    for (Future<?> client : running) {
      client.get();
    }
    try (Connection connection = DriverManager.getConnection(urls.get(0))) {
      return audit(connection);
    }
  }

  @Override
  public String toString() {
    return "%d commits, %d conflicts, %d audits, %d scans"
        .formatted(acknowledged.size(), refused.size(), audits.get(), scans.get());
  }

  @Override
  public void close() {
    stopping = true;
    threads.shutdownNow();
  }
}
