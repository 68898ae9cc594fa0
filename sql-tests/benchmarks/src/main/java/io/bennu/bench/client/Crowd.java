package io.bennu.bench.client;

import io.bennu.bench.dialect.Dialect;
import io.bennu.bench.results.Status;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;

/** Clients that work at once, each with a thread and a connection. */
public final class Crowd implements AutoCloseable {
  /** Makes what one client needs. Its statements are closed with its connection. */
  public interface Seat<T> {
    T take(Connection connection, int client) throws SQLException;
  }

  private final List<Connection> connections = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Dialect dialect;

  public Crowd(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Opens that many more connections. */
  public <T> List<T> add(int clients, Seat<T> seat) throws SQLException {
    List<T> seated = new ArrayList<>();
    for (int i = 0; i < clients; i++) {
      Connection connection = dialect.connect();
      connections.add(connection);
      seated.add(seat.take(connection, connections.size() - 1));
    }
    return seated;
  }

  /**
   * The time is the inverse of the clients' combined rate. The timed calls of each count from 0,
   * and no two of its calls have the same number.
   */
  public Measurement measure(Timing timing, List<Timing.Call> clients) throws SQLException {
    AtomicLong slices = new AtomicLong();
    timing.untilSteady(length ->
        run(length, slices.incrementAndGet() * Timing.WARM_UP_START, clients).value());
    return run(timing.box(), 0, clients);
  }

  /** With no warm-up. Each client's calls count from {@code first}. */
  public Measurement run(Duration length, long first, List<Timing.Call> clients)
      throws SQLException {
    List<Histogram> latencies = clients.stream().map(client -> new Histogram(2)).toList();
    long start = System.nanoTime();
    List<Callable<Timing.Sequence>> work = new ArrayList<>();
    for (int i = 0; i < clients.size(); i++) {
      Timing.Call call = recording(clients.get(i), latencies.get(i));
      work.add(() -> Timing.repeatUntil(start + length.toNanos(), first, call));
    }
    List<List<Answer>> answers = new ArrayList<>();
    try {
      for (Future<Timing.Sequence> done : threads.invokeAll(work)) {
        answers.add(done.get().answers());
      }
    } catch (InterruptedException | ExecutionException e) {
      throw new SQLException(e.getMessage(), e);
    }
    double elapsed = (double) (System.nanoTime() - start);
    Histogram all = new Histogram(2);
    latencies.forEach(all::add);
    double p99 = (double) all.getValueAtPercentile(99);
    return new Measurement(Status.MEASURED, elapsed / all.getTotalCount(), p99, "", answers, null);
  }

  private static Timing.Call recording(Timing.Call call, Histogram latencies) {
    return (n, digest) -> {
      long start = System.nanoTime();
      call.run(n, digest);
      latencies.recordValue(System.nanoTime() - start);
    };
  }

  @Override
  public void close() throws SQLException {
    threads.shutdownNow();
    for (Connection connection : connections) {
      connection.close();
    }
  }
}
