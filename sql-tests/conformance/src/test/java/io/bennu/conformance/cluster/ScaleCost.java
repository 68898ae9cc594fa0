package io.bennu.conformance.cluster;

import io.bennu.conformance.Sql;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Prints what grows with a cluster: a front's copy of the catalog, and its work for each region of
 * a scan. The regions are simulated, so HBase's own work is not counted.
 */
public final class ScaleCost {
  private static final int TABLES = 2_000;
  private static final int REGIONS = 250;
  private static final int SCANS = 200;

  private ScaleCost() {}

  public static void main(String[] args) throws SQLException {
    try (SimulatedDatabase database = new SimulatedDatabase();
        Connection first = DriverManager.getConnection(database.url())) {
      fanOut(database, first);
      for (int table = 0; table < TABLES; table++) {
        Sql.run(first, """
            CREATE TABLE t%d (host VARCHAR NOT NULL, at DATE NOT NULL, a BIGINT, b BIGINT, c BIGINT, d DOUBLE,
              e DOUBLE, f VARCHAR, g VARCHAR, h BOOLEAN CONSTRAINT pk PRIMARY KEY (host, at))
            """.formatted(table));
      }
      long heap = heapInUse();
      long nanos = processorNanos();
      database.front(2);
      nanos = processorNanos() - nanos;
      System.out.printf(
          "A table of 10 columns in a front: %d bytes of heap, %d us to load%n",
          (heapInUse() - heap) / TABLES, nanos / TABLES / 1_000);
    }
  }

  private static void fanOut(SimulatedDatabase database, Connection connection)
      throws SQLException {
    Sql.run(
        connection,
        "CREATE TABLE wide (k INTEGER PRIMARY KEY, v BIGINT) SALT_BUCKETS = " + REGIONS);
    AtomicLong bytes = new AtomicLong();
    database.client(1).beforeEachCall(request -> bytes.addAndGet(request.length));
    long least = Long.MAX_VALUE;
    for (int scan = 0; scan < SCANS; scan++) {
      bytes.set(0);
      long nanos = processorNanos();
      Sql.rows(connection, "SELECT COUNT(*), SUM(v) FROM wide WHERE v > 0");
      least = Math.min(least, processorNanos() - nanos);
    }
    System.out.printf(
        "An empty region in a sum, front and region together: %d us, a request of %d bytes%n",
        least / REGIONS / 1_000, bytes.get() / REGIONS);
  }

  /** Of the live threads, without the collector and the compilers. */
  private static long processorNanos() {
    var threads = ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.getAllThreadIds())
        .map(id -> Math.max(0, threads.getThreadCpuTime(id)))
        .sum();
  }

  private static long heapInUse() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
