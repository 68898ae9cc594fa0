package io.bennu.conformance.cluster;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Cell;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RowReader;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.OracleClient;
import io.bennu.cluster.oracle.Proposal;
import io.bennu.cluster.oracle.Verdict;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Prints the processor time that the oracle's server takes for each kind of request, on one thread.
 * The region discards what it is given, so neither HBase's log nor its network is counted.
 */
public final class OracleCost {
  private static final int ROUNDS = 5;
  private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final SplittableRandom random = new SplittableRandom(1);
  private final Oracle oracle;
  private long serverNanos;
  private long requestBytes;

  private OracleCost(SimulatedCluster cluster) {
    SimulatedClient client = cluster.client();
    client.create(Oracle.TABLE, List.of("c", "t"), List.of());
    SimulatedRegion stored = cluster.region(Oracle.TABLE, Key.MIN);
    Region region = new Discarding(stored);
    client.answerWith(request -> {
      long start = System.nanoTime();
      byte[] reply = stored.node().answer(region, request);
      serverNanos += System.nanoTime() - start;
      requestBytes += request.length;
      return reply;
    });
    oracle = new OracleClient(cluster.trusted(client), new Oracle.Front() {
      @Override
      public void apply(List<Oracle.Entry> changes, boolean whole) {}

      @Override
      public long oldestRead() {
        return oracle.published();
      }
    });
  }

  public static void main(String[] arguments) {
    try (SimulatedCluster cluster = new SimulatedCluster(1)) {
      new OracleCost(cluster).run();
    }
  }

  private void run() {
    measure("snapshot", oracle::catchUp);
    measure("commit of 1 row", () -> commit(1, false));
    measure("commit of 1 row that was read", () -> commit(1, true));
    measure("commit of 1,000 rows", () -> commit(1000, false));
    long[] transactions = LongStream.generate(() -> commit(1, false)).limit(100).toArray();
    measure("decisions on 100 transactions", () -> oracle.decisions(transactions));
    oracle.write(OracleRig.entries(IntStream.range(0, 10_000)
        .mapToObj(i -> i + "=" + "x".repeat(500))
        .toArray(String[]::new)));
    List<Oracle.Entry> change = OracleRig.entries("1=" + "y".repeat(500));
    measure("change to 1 of 10,000 entries, and fetching it", () -> oracle.write(change));
    oracle.close();
  }

  private long commit(int rows, boolean read) {
    List<Key> keys = random.ints(rows).mapToObj(OracleCost::key).sorted().toList();
    OracleRig.Draft draft = new OracleRig.Draft(oracle);
    draft.written.add(new Proposal.Keys(1, keys, List.of()));
    if (read) {
      draft.read.addAll(draft.written);
    }
    if (!(draft.propose() instanceof Verdict.Committed)) {
      throw new IllegalStateException("A lone commit was refused");
    }
    return draft.transaction;
  }

  private static Key key(int number) {
    return Key.wrap(ByteBuffer.allocate(16).putInt(12, number).array());
  }

  /** The median round. The server's share of the elapsed time is its share of the thread's. */
  private void measure(String name, Runnable request) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    double[] micros = new double[ROUNDS];
    long count = 0;
    for (int round = 0; round < ROUNDS; round++) {
      serverNanos = 0;
      requestBytes = 0;
      long start = System.nanoTime();
      long cpuStart = threads.getCurrentThreadCpuTime();
      long cpu = 0;
      for (count = 0; cpu < ROUND_NANOS; cpu = threads.getCurrentThreadCpuTime() - cpuStart) {
        for (int i = 0; i < 100; i++, count++) {
          request.run();
        }
      }
      micros[round] = (double) serverNanos / (System.nanoTime() - start) * cpu / count / 1000;
    }
    Arrays.sort(micros);
    System.out.printf("%-48s %8.2f us %8d bytes%n", name, micros[ROUNDS / 2], requestBytes / count);
  }

  private record Discarding(Region empty) implements Region {
    @Override
    public String table() {
      return empty.table();
    }

    @Override
    public KeyRange range() {
      return empty.range();
    }

    @Override
    public long byteSize() {
      return 0;
    }

    @Override
    public RowReader scan(
        KeyRange rows, boolean reverse, List<String> families, Versions versions) {
      return empty.scan(rows, reverse, families, versions);
    }

    @Override
    public void put(List<Cell> cells, boolean force) {}

    @Override
    public void delete(List<Cell> cells) {}
  }
}
