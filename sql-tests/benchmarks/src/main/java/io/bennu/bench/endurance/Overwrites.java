package io.bennu.bench.endurance;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.File;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Recorder;

/**
 * The child that loads the {@link Meters} and overwrites them until it is killed. Beside the writer
 * run a client that gets single rows and, in the last third of each interval, one that scans.
 */
final class Overwrites {
  /** The writes so far. */
  static final String ACKNOWLEDGED = "acknowledged";

  /** The numbers of an {@link Interval}. */
  static final String INTERVAL = "interval";

  private static final long GET_PAUSE_NANOS = MILLISECONDS.toNanos(2);
  private static final int DIGITS = 2;

  private final File folder;
  private final Meters meters;
  private final AtomicLong acknowledged = new AtomicLong();
  private final Recorder commits = new Recorder(DIGITS);
  private final Recorder gets = new Recorder(DIGITS);

  private Overwrites(File folder, Meters meters) {
    this.folder = folder;
    this.meters = meters;
  }

  /** Takes the folder, the rows, the seconds of history and the nanoseconds of an interval. */
  public static void main(String[] args) throws SQLException, InterruptedException {
    Overwrites run = new Overwrites(new File(args[0]), new Meters(Long.parseLong(args[1])));
    ExecutorService clients = Executors.newCachedThreadPool();
    try (Connection connection = run.connect()) {
      run.meters.create(connection, Long.parseLong(args[2]));
      run.writeUpTo(run.meters.rows());
      Future<?> writer = clients.submit(() -> run.writeUpTo(Long.MAX_VALUE));
      Future<?> getter = clients.submit((Callable<?>) run::getForever);
      for (long due = System.nanoTime(); !writer.isDone() && !getter.isDone(); ) {
        due += Long.parseLong(args[3]);
        run.watch(connection, due).report();
      }
      (writer.isDone() ? writer : getter).get();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    } finally {
      clients.shutdownNow();
    }
  }

  private Connection connect() throws SQLException {
    return DriverManager.getConnection("jdbc:bennu:file:" + folder);
  }

  private long writeUpTo(long end) throws SQLException {
    try (Connection connection = connect();
        PreparedStatement upsert = connection.prepareStatement(Meters.UPSERT)) {
      while (acknowledged.get() < end && !Thread.currentThread().isInterrupted()) {
        for (int row = 0; row < Meters.BATCH_ROWS; row++) {
          meters.bind(upsert, acknowledged.get() + row);
          upsert.addBatch();
        }
        long start = System.nanoTime();
        upsert.executeBatch();
        commits.recordValue(System.nanoTime() - start);
        Child.report(ACKNOWLEDGED, acknowledged.addAndGet(Meters.BATCH_ROWS));
      }
    }
    return end;
  }

  private boolean getForever() throws SQLException {
    try (Connection connection = connect();
        PreparedStatement get = connection.prepareStatement(Meters.GET)) {
      for (; !Thread.currentThread().isInterrupted(); LockSupport.parkNanos(GET_PAUSE_NANOS)) {
        long write = ThreadLocalRandom.current().nextLong(acknowledged.get());
        long start = System.nanoTime();
        meters.get(get, write);
        gets.recordValue(System.nanoTime() - start);
      }
    }
    return false;
  }

  /** Its last scan may end after it is due, which shortens the next interval. */
  private Interval watch(Connection connection, long due)
      throws SQLException, InterruptedException {
    long start = System.nanoTime();
    long before = acknowledged.get();
    gets.reset();
    NANOSECONDS.sleep((due - start) / 3 * 2);
    long alone = gets.getIntervalHistogram().getValueAtPercentile(99);
    long scansStart = System.nanoTime();
    int scans = 0;
    do {
      meters.scan(connection, acknowledged.get());
      scans++;
    } while (System.nanoTime() - due < 0);
    long end = System.nanoTime();
    return new Interval(
        (long) ((acknowledged.get() - before) * 1e9 / (end - start)),
        commits.getIntervalHistogram().getMaxValue(),
        diskBytes(folder),
        alone,
        gets.getIntervalHistogram().getValueAtPercentile(99),
        (end - scansStart) / scans);
  }

  /** Files come and go meanwhile, which {@link File} takes calmly. */
  static long diskBytes(File file) {
    File[] inside = file.listFiles();
    long bytes = inside == null ? file.length() : 0;
    for (int i = 0; inside != null && i < inside.length; i++) {
      bytes += diskBytes(inside[i]);
    }
    return bytes;
  }
}
