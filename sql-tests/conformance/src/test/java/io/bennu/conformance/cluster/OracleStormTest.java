package io.bennu.conformance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.Verdict;
import io.bennu.engine.block.Stamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Sessions of several fronts add one to shared rows, as a front would, while oracles die and
 * requests go astray. The rows are tentative versions in a map, which only the oracle decides.
 */
class OracleStormTest extends OracleRig {
  private static final int ROWS = 4;

  /** For each row, the value that each transaction has stored. */
  private final List<NavigableMap<Long, Long>> rows = Stream.<NavigableMap<Long, Long>>generate(
          ConcurrentSkipListMap::new)
      .limit(ROWS)
      .toList();

  /** The first final word that anyone has had on each transaction. */
  private final Map<Long, Long> outcomes = new ConcurrentHashMap<>();

  private final Set<Long> numbers = ConcurrentHashMap.newKeySet();
  private final Set<Long> drawn = ConcurrentHashMap.newKeySet();
  private final Map<String, String> written = new ConcurrentHashMap<>();
  private final AtomicLong acknowledged = new AtomicLong();
  private final AtomicLong additions = new AtomicLong();

  @Test
  void aShortStorm() throws Exception {
    storm(1, 40);
  }

  @ParameterizedTest
  @ValueSource(longs = {2, 3, 4, 5, 6, 7})
  @Tag("long")
  void aLongStorm(long seed) throws Exception {
    storm(seed, 500);
  }

  private void storm(long seed, int steps) throws Exception {
    List<BareFront> fronts = List.of(new BareFront(), new BareFront(), new BareFront());
    cluster.disturbRequests(seed, 0.1);
    Random faults = new Random(seed);
    cluster.duringWrites(() -> {
      if (faults.nextInt(80) == 0) {
        killOracle();
      } else if (faults.nextInt(40) == 0) {
        throw new IllegalStateException("The log is not available");
      }
    });
    List<Future<?>> sessions = new ArrayList<>();
    for (int i = 0; i < 9; i++) {
      int session = i;
      Random random = new Random(100 * seed + i);
      sessions.add(threads.submit(() -> {
        for (int step = 0; step < steps; step++) {
          step(fronts.get(session % fronts.size()), session, random);
        }
      }));
    }
    for (Future<?> session : sessions) {
      session.get();
    }
    cluster.duringWrites(() -> {});
    killOracle();
    BareFront last = new BareFront();
    long total = IntStream.range(0, ROWS)
        .mapToLong(row -> read(last, row, last.oracle.published()))
        .sum();
    assertThat(total).isEqualTo(additions.get()).isGreaterThan(steps);
    outcomes.forEach(
        (transaction, outcome) -> assertThat(last.decision(transaction)).isEqualTo(outcome));
    assertThat(last.entries).isEqualTo(written);
    for (BareFront front : fronts) {
      front.oracle.catchUp();
      assertThat(front.entries).isEqualTo(written);
    }
  }

  private void step(BareFront front, int session, Random random) {
    switch (random.nextInt(30)) {
      case 0 -> define(front, session, random);
      case 1 ->
        assertThat(drawn.add(front.oracle.count(1, 1, Long.MAX_VALUE, 5))).isTrue();
      case 2 -> front.oracle.marks();
      case 3 -> cluster.stir(random);
      case 4 -> {
        if (random.nextInt(4) == 0) {
          cluster.usurp(Oracle.TABLE, Key.MIN);
        }
      }
      default -> add(front, session, random.nextInt(ROWS));
    }
  }

  private void add(BareFront front, int session, int row) {
    for (int attempt = 0; ; attempt++) {
      if (attempt > 1) {
        front.lock(session, "", TABLE);
      }
      long known = acknowledged.get();
      Draft draft = front.draft().reads(row).writes(row);
      draft.session = session;
      long millis = front.oracle.millis();
      assertThat(draft.judgedAt).isGreaterThanOrEqualTo(known);
      assertThat(numbers.add(draft.transaction)).isTrue();
      rows.get(row).put(draft.transaction, read(front, row, draft.judgedAt) + 1);
      Verdict verdict = draft.propose();
      if (verdict instanceof Verdict.Committed done) {
        assertThat(numbers.add(done.stamp().commit())).isTrue();
        assertThat(done.stamp().timestamp()).isGreaterThanOrEqualTo(millis);
        hear(draft.transaction, done.stamp().commit());
        acknowledged.accumulateAndGet(done.stamp().commit(), Math::max);
        additions.incrementAndGet();
        return;
      }
      front.oracle.abandon(draft.transaction);
      hear(draft.transaction, Oracle.ABORTED);
    }
  }

  private long read(BareFront front, int row, long snapshot) {
    for (Map.Entry<Long, Long> version : rows.get(row).descendingMap().entrySet()) {
      long decision = front.decision(version.getKey());
      if (decision != Oracle.OPEN) {
        hear(version.getKey(), decision);
      }
      if (decision > 0 && decision <= snapshot) {
        return version.getValue();
      }
    }
    return 0;
  }

  private void hear(long transaction, long outcome) {
    assertThat(outcomes.computeIfAbsent(transaction, unused -> outcome)).isEqualTo(outcome);
  }

  private void define(BareFront front, int session, Random random) {
    String kept = session + "." + random.nextInt(3);
    String removed = session + "." + random.nextInt(3);
    String value = String.valueOf(random.nextInt());
    front.lock(session, "", Oracle.CATALOG);
    try {
      Stamp stamp = front.oracle.beginDefinition(Commit.CLOCK);
      front.oracle.finishDefinition(stamp, entries(removed, kept + "=" + value), null);
      written.remove(removed);
      written.put(kept, value);
    } catch (BennuException e) {
      assertThat(e.error()).isEqualTo(SqlError.CONFLICT);
    } finally {
      front.oracle.unlock(session);
    }
  }
}
