package io.bennu.conformance.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Commit;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.OracleClient;
import io.bennu.cluster.oracle.Proposal;
import io.bennu.cluster.oracle.Verdict;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A simulated cluster, and bare fronts that talk to its oracle. */
abstract class OracleRig {
  static final long TABLE = 7;

  /** Added to the system's clock. */
  final AtomicLong clockShift = new AtomicLong();

  final SimulatedCluster cluster =
      new SimulatedCluster(2, () -> System.currentTimeMillis() + clockShift.get());
  final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<BareFront> fronts = new CopyOnWriteArrayList<>();

  /** Keeps the entries that it is given, as text. */
  final class BareFront implements Oracle.Front {
    final SimulatedClient client = cluster.client();
    final Map<String, String> entries = new ConcurrentSkipListMap<>();
    final Set<Long> idleSessions = ConcurrentHashMap.newKeySet();
    final Oracle oracle;
    volatile long pinned = Long.MAX_VALUE;
    volatile int wholeCatalogs;

    BareFront() {
      oracle = new OracleClient(cluster.trusted(client), this);
      fronts.add(this);
    }

    @Override
    public synchronized void apply(List<Oracle.Entry> changes, boolean whole) {
      if (whole) {
        entries.clear();
        wholeCatalogs = wholeCatalogs + 1;
      }
      for (Oracle.Entry entry : changes) {
        entries.compute(
            new String(entry.key(), UTF_8),
            (key, old) -> entry.value() == null ? null : new String(entry.value(), UTF_8));
      }
    }

    @Override
    public long oldestRead() {
      return Math.min(pinned, oracle.published());
    }

    @Override
    public long idleNanos(long session) {
      return idleSessions.contains(session) ? Long.MAX_VALUE : 0;
    }

    /** A transaction that has read at the newest commit. */
    Draft draft() {
      oracle.catchUp();
      return new Draft(oracle);
    }

    void lock(long session, String tenant, long... tableIds) {
      oracle.lock(
          session, Set.copyOf(LongStream.of(tableIds).boxed().toList()), tenant, () -> false);
    }

    /** Whether it would get the lock without waiting long. */
    boolean tryLock(long session, String tenant, long... tableIds) {
      try {
        oracle.lock(
            session, Set.copyOf(LongStream.of(tableIds).boxed().toList()), tenant, () -> true);
        return true;
      } catch (BennuException e) {
        assertThat(e.error()).isEqualTo(SqlError.CANCELLED);
        return false;
      }
    }

    long decision(long transaction) {
      return oracle.decisions(new long[] {transaction})[0];
    }
  }

  /** A proposal in the making. */
  static final class Draft {
    final Oracle oracle;
    final long transaction;
    final long judgedAt;
    final List<Proposal.Keys> written = new ArrayList<>();
    final List<Proposal.Keys> read = new ArrayList<>();
    final List<Proposal.Keys> locked = new ArrayList<>();
    final List<Proposal.Unlocked> unlocked = new ArrayList<>();
    long catalogVersion;
    long session;
    String tenant = "";
    long timestamp = Commit.CLOCK;
    long rowCount = 1;
    long deadline = Long.MAX_VALUE;
    boolean needsLock;

    Draft(Oracle oracle) {
      this(oracle, oracle.begin());
    }

    Draft(Oracle oracle, long transaction) {
      this.oracle = oracle;
      catalogVersion = oracle.catalogVersion();
      judgedAt = oracle.published();
      this.transaction = transaction;
    }

    Draft writes(int... keys) {
      return with(draft -> written.add(points(TABLE, keys)));
    }

    Draft reads(int... keys) {
      return with(draft -> read.add(points(TABLE, keys)));
    }

    Draft with(Consumer<Draft> change) {
      change.accept(this);
      return this;
    }

    Proposal proposal() {
      return new Proposal(
          transaction,
          session,
          tenant,
          timestamp,
          rowCount,
          false,
          catalogVersion,
          judgedAt,
          deadline,
          needsLock,
          written,
          read,
          locked,
          unlocked);
    }

    Verdict propose() {
      return oracle.commit(proposal());
    }

    /** Returns its number. */
    long commit() {
      Verdict verdict = propose();
      assertThat(verdict).isInstanceOf(Verdict.Committed.class);
      return ((Verdict.Committed) verdict).stamp().commit();
    }
  }

  static Key key(int number) {
    return Key.wrap(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
  }

  static Proposal.Keys points(long table, int... keys) {
    return new Proposal.Keys(
        table, IntStream.of(keys).sorted().mapToObj(OracleRig::key).toList(), List.of());
  }

  static Proposal.Keys range(long table, int from, int to) {
    return new Proposal.Keys(table, List.of(), List.of(new KeyRange(key(from), key(to))));
  }

  /** Each is written {@code KEY=VALUE}, or {@code KEY} to remove it. */
  static List<Oracle.Entry> entries(String... texts) {
    return Stream.of(texts)
        .map(text -> text.split("=", 2))
        .map(parts -> new Oracle.Entry(
            parts[0].getBytes(UTF_8), parts.length == 1 ? null : parts[1].getBytes(UTF_8)))
        .toList();
  }

  static void assertFails(SqlError error, Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(BennuException.class, e -> assertThat(e.error()).isEqualTo(error));
  }

  void killOracle() {
    cluster.kill(cluster.oracleServer());
  }

  /** Kills the oracle at one of the next steps of its writes, the first of which is 0. */
  AtomicBoolean killOracleAtStep(int step) {
    AtomicInteger left = new AtomicInteger(step);
    AtomicBoolean killed = new AtomicBoolean();
    cluster.duringWrites(() -> {
      if (left.getAndDecrement() == 0) {
        killed.set(true);
        killOracle();
      }
    });
    return killed;
  }

  @AfterEach
  void closeAll() {
    threads.shutdownNow();
    cluster.duringWrites(() -> {});
    fronts.forEach(front -> front.oracle.close());
    cluster.close();
  }
}
