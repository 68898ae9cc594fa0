package io.bennu.conformance.cluster;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.cluster.base.ForeignTables;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.Regions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** One process's connection to a {@link SimulatedCluster}. Like HBase's, it tries again. */
public final class SimulatedClient implements Regions {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(20);
  private static final long PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

  private final SimulatedCluster cluster;
  private volatile boolean cutOff;
  private volatile UnaryOperator<byte[]> otherServer;
  private volatile boolean closed;
  private volatile Consumer<byte[]> beforeEachCall = request -> {};

  SimulatedClient(SimulatedCluster cluster) {
    this.cluster = cluster;
  }

  /** Every call fails at once from now on, also one that waits for its reply. */
  public void cutOff() {
    cutOff = true;
  }

  /** Undoes {@link #close}, and not {@link #cutOff}. */
  SimulatedClient opened() {
    closed = false;
    return this;
  }

  public void reconnect() {
    cutOff = false;
  }

  /** Is shown each request before it is sent, and so can stop a client at a chosen step. */
  public void beforeEachCall(Consumer<byte[]> watcher) {
    beforeEachCall = watcher;
  }

  /** Sends every request there, and to no region. */
  void answerWith(UnaryOperator<byte[]> server) {
    otherServer = server;
  }

  @Override
  public String address() {
    return "a simulated cluster";
  }

  @Override
  public byte[] call(String table, byte[] row, byte[] request) {
    return send(() -> cluster.region(table, Key.wrap(row)), request);
  }

  @Override
  public byte[] callBelow(String table, Key bound, byte[] request) {
    return send(() -> cluster.table(table).regions().lowerEntry(bound).getValue(), request);
  }

  private byte[] send(Supplier<SimulatedRegion> region, byte[] request) {
    beforeEachCall.accept(request);
    if (otherServer != null) {
      return otherServer.apply(request);
    }
    return retrying(() -> cluster.network().carry(() -> region.get().answer(request.clone())));
  }

  private <T> T retrying(Supplier<T> attempt) {
    long start = System.nanoTime();
    while (true) {
      checkConnected();
      try {
        T result = attempt.get();
        checkConnected();
        return result;
      } catch (RegionGone e) {
        if (System.nanoTime() - start > PATIENCE_NANOS) {
          throw SqlError.CONNECTION_LOST.with("No region answers: " + e.getMessage(), e);
        }
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }

  private void checkConnected() {
    if (cutOff || closed) {
      throw SqlError.CONNECTION_LOST.with("The client is cut off from " + address() + ".");
    }
  }

  @Override
  public List<Key> starts(String table) {
    checkConnected();
    return List.copyOf(cluster.table(table).regions().keySet());
  }

  @Override
  public void create(String table, List<String> families, List<Key> splits) {
    checkConnected();
    cluster.create(table, families, splits);
  }

  @Override
  public void drop(String table) {
    checkConnected();
    cluster.drop(table);
  }

  @Override
  public List<String> tables() {
    checkConnected();
    return cluster.tables();
  }

  @Override
  public void compact(String table, String family) {
    retrying(() -> {
      cluster.regions(table).forEach(region -> region.compact(family));
      return table;
    });
  }

  @Override
  public ForeignTables foreign() {
    return cluster.foreign();
  }

  @Override
  public void close() {
    closed = true;
  }
}
