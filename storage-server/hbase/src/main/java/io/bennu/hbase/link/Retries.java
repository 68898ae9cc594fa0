package io.bennu.hbase.link;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.security.sasl.SaslException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotDisabledException;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.DoNotRetryRegionException;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.exceptions.RequestTooBigException;
import org.apache.hadoop.hbase.ipc.FatalConnectionException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a call to HBase while a region or the master is away. HBase's own retries pause for up to
 * 20 s, and so would notice a recovery late.
 *
 * <p>An interrupt does not fail a call that the cluster answers, but ends the wait for one that it
 * does not. The thread stays interrupted.
 */
public final class Retries {
  /** Outlasts the 90 s for which ZooKeeper may by default take a dead server for alive. */
  private static final int PATIENCE_MILLIS = 120_000;

  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(400);
  private static final ThreadLocal<@Nullable Duration> HURRY = new ThreadLocal<>();

  /** One try, which may be repeated. */
  public interface Attempt<T> {
    /** Returns null to be tried again. */
    @Nullable
    T run(int millisLeft) throws IOException;
  }

  private final Connection connection;
  private final String address;
  private final long patienceNanos;

  Retries(Connection connection, String address) {
    Configuration tuned = connection.getConfiguration();
    this.connection = connection;
    this.address = address;
    patienceNanos = TimeUnit.MILLISECONDS.toNanos(
        tuned.getInt(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, PATIENCE_MILLIS));
  }

  /** Has the connections of these settings give up soon, and leave the rest to this class. */
  public static void tune(Configuration settings) {
    settings.setInt(HConstants.HBASE_CLIENT_RETRIES_NUMBER, 2);
    settings.setInt(HConstants.HBASE_CLIENT_SERVERSIDE_RETRIES_MULTIPLIER, 1);
    // Also how often the master is asked whether it has made or dropped a table.
    settings.setInt(HConstants.HBASE_CLIENT_PAUSE, 10);
    settings.setInt("hbase.ipc.client.failed.servers.expiry", 200);
    settings.setInt("zookeeper.recovery.retry", 1);
    settings.setInt("zookeeper.recovery.retry.intervalmill", 200);
    if (settings.getInt(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, Integer.MAX_VALUE)
        >= HConstants.DEFAULT_HBASE_CLIENT_OPERATION_TIMEOUT) {
      settings.setInt(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, PATIENCE_MILLIS);
    }
    settings.setInt(
        "hbase.client.sync.wait.timeout.msec",
        settings.getInt(HConstants.HBASE_CLIENT_OPERATION_TIMEOUT, PATIENCE_MILLIS));
  }

  /** Gives each call of this thread only that long; null for the usual time. */
  public static void hurry(@Nullable Duration patience) {
    HURRY.set(patience);
  }

  /** The subject names what is asked for in messages, such as a table. */
  public <T> T run(Object subject, Attempt<T> attempt) {
    Duration hurry = HURRY.get();
    long deadline = System.nanoTime() + (hurry == null ? patienceNanos : hurry.toNanos());
    boolean interrupted = false;
    Exception last = null;
    try {
      for (long pause = FIRST_PAUSE_NANOS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
        interrupted |= Thread.interrupted();
        long now = System.nanoTime();
        if (interrupted && deadline - now > GRACE_NANOS) {
          deadline = now + GRACE_NANOS;
        }
        int millisLeft = (int) TimeUnit.NANOSECONDS.toMillis(deadline - now);
        if (millisLeft <= 0) {
          throw lost(subject, last);
        }
        try {
          if (last != null && !connection.isClosed()) {
            reachMeta(connection, millisLeft);
          }
          T result = attempt.run(millisLeft);
          if (result != null) {
            return result;
          }
        } catch (IOException | UncheckedIOException e) {
          for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            interrupted |= isInterrupt(cause);
            throwIfLasting(subject, cause);
          }
          last = e;
        }
        LockSupport.parkNanos(pause);
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /**
   * Reads from {@code hbase:meta}. While that is away, HBase's client prints a stack to standard
   * error for each region that it looks up, and this fails quietly.
   */
  public static void reachMeta(Connection connection, int millis) throws IOException {
    try (Table meta = connection
        .getTableBuilder(TableName.META_TABLE_NAME, null)
        .setOperationTimeout(millis)
        .build()) {
      meta.get(Envelope.to(Envelope.FIRST_ROW.bytes()));
    }
  }

  /** HBase clears the thread's flag. A socket's timeout is a subclass, and is no interrupt. */
  private static boolean isInterrupt(Throwable failure) {
    return failure instanceof InterruptedException
        || failure.getClass() == InterruptedIOException.class;
  }

  private void throwIfLasting(Object subject, Throwable failure) {
    if (failure instanceof TableNotFoundException) {
      throw SqlError.STALE_SCHEMA.with("%s has no table %s.".formatted(address, subject), failure);
    } else if (failure instanceof AccessDeniedException) {
      throw SqlError.NOT_PERMITTED.with(
          "HBase denies access to %s: %s".formatted(subject, firstLine(failure)), failure);
    } else if (failure instanceof RequestTooBigException) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "A request to %s exceeds HBase's hbase.ipc.max.request.size. Write less to one row, or raise that setting."
              .formatted(subject),
          failure);
    } else if (failure instanceof SaslException || failure instanceof FatalConnectionException) {
      throw SqlError.CANNOT_CONNECT.with(
          "Cannot log in to %s: %s. Check the Kerberos ticket or keytab, and that hbase-site.xml is the cluster's."
              .formatted(address, firstLine(failure)),
          failure);
    } else if (failure instanceof DoNotRetryIOException
        && !(failure instanceof TableNotEnabledException)
        && !(failure instanceof TableNotDisabledException)
        && !(failure instanceof DoNotRetryRegionException)) {
      throw SqlError.STORAGE_FAILURE.with(
          "HBase refuses a request for %s: %s".formatted(subject, firstLine(failure)), failure);
    }
  }

  private BennuException lost(Object subject, @Nullable Exception last) {
    String problem = "%s did not answer in time for %s".formatted(address, subject);
    if (last == null) {
      return SqlError.CONNECTION_LOST.with(problem + ": its region server is busy.");
    }
    Throwable root = last;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return SqlError.CONNECTION_LOST.with(
        "%s (%s: %s).".formatted(problem, root.getClass().getSimpleName(), firstLine(root)), last);
  }

  /** A server's message ends with its stack. */
  private static String firstLine(Throwable failure) {
    return String.valueOf(failure.getMessage())
        .lines()
        .findFirst()
        .orElse("")
        .replaceFirst("^[\\w.]+Exception: ", "");
  }
}
