package io.bennu.conformance.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.io.Bytes;
import io.bennu.cells.CellStore;
import io.bennu.cells.CellTable;
import io.bennu.cells.Family;
import io.bennu.cells.Mutation;
import io.bennu.cells.Read;
import io.bennu.cluster.wire.Service;
import io.bennu.conformance.Sql;
import io.bennu.engine.compaction.Depth;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The order of a cluster's commits, as the feed and reads of the past show it. */
class ClusterFeedTest extends ClusterRig {
  private static final String PAGE =
      "SELECT _position, _operation, k, new_a FROM TABLE(CHANGES('t', ?)) ORDER BY _position LIMIT ";

  ClusterFeedTest() throws SQLException {}

  private static long last(List<String> page) {
    return Long.parseLong(page.get(page.size() - 1).split("\\|", -1)[0]);
  }

  @Test
  void positionsResumeThroughAnyProcessWhateverHappensToTheRegions() throws SQLException {
    sql(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, a INTEGER) SALT_BUCKETS=3",
        "CREATE INDEX i ON t (a)",
        "UPSERT INTO t VALUES (9, 1), (3, 2), (7, 3), (3, 4), (1, 5)",
        "DELETE FROM t WHERE k = 7",
        "UPSERT INTO t VALUES (9, 6), (2, 7)");
    List<String> all = rows(PAGE + 100, 0);
    assertThat(all)
        .map(row -> row.split("\\|", 2)[1])
        .containsExactly(
            "INSERT|9|1",
            "INSERT|3|4",
            "INSERT|7|3",
            "INSERT|1|5",
            "DELETE|7|null",
            "UPDATE|9|6",
            "INSERT|2|7");

    List<Server> processes = List.of(server, process());
    List<String> paged = new ArrayList<>();
    for (int page = 0; page <= all.size(); page++) {
      paged.addAll(
          Call.run(processes.get(page % 2).usual(), PAGE + 1, page == 0 ? 0 : last(paged)));
      simulation.compactAll(Depth.MERGE);
      simulation.sweep();
    }
    assertThat(paged).isEqualTo(all);
  }

  @Test
  void aPollAsksOnlyForRecentCells() throws SQLException {
    sql("CREATE TABLE t (k INTEGER PRIMARY KEY, a INTEGER)", "UPSERT INTO t VALUES (1, 1), (2, 2)");
    long old = cells("0").get(0).timestamp();
    simulation.bringReadsUpToDate();
    simulation.bringReadsUpToDate();
    long position = Long.parseLong(rows("SELECT CHANGE_POSITION('t')").get(0));
    sql("UPSERT INTO t VALUES (3, 3)");
    List<Long> firstIds = new ArrayList<>();
    // A request ends with that id and four more numbers.
    before(
        Service.CHANGES,
        request -> firstIds.add(Bytes.getLong(request, request.length - 5 * Long.BYTES)));

    assertThat(rows(PAGE + 10, position)).hasSize(1);
    assertThat(firstIds).hasSize(1).allMatch(id -> id > old);
  }

  @Test
  void aBacklogThatOutgrowsMemoryComesInAFewPasses() throws SQLException {
    int count = 1_200;
    String padding = "x".repeat(30_000);
    sql(
        "CREATE TABLE t (k INTEGER NOT NULL, pad VARCHAR NOT NULL, a INTEGER, PRIMARY KEY (k DESC, pad))");
    for (int k = 0; k < count; k++) {
      rows("UPSERT INTO t VALUES (?, ?, 0)", k, padding);
    }
    AtomicInteger calls = new AtomicInteger();
    before(Service.CHANGES, request -> calls.incrementAndGet());
    List<String> changes = new ArrayList<>();
    try (PreparedStatement page = server.usual().prepareStatement(PAGE + 50)) {
      for (int pages = 0; pages <= count / 50; pages++) {
        changes.addAll(
            Sql.rows(Sql.bind(page, pages == 0 ? 0 : last(changes)).executeQuery()).stream()
                .map(row -> row.replace(" ", ""))
                .toList());
      }
    }

    assertThat(changes)
        .map(row -> Integer.parseInt(row.split("\\|", -1)[2]))
        .isEqualTo(IntStream.range(0, count).boxed().toList());
    // A pass over these 36 MB of keys takes 35 calls.
    assertThat(calls.get()).isBetween(2 * 35, 4 * 35);
  }

  @Test
  void aReadOfThePastRepeatsThoughARawWriteHadTakenItsTime() throws SQLException {
    CellStore store = server.usual().unwrap(CellStore.class);
    store.createTable("t", Family.named("F"));
    CellTable reader = process().usual().unwrap(CellStore.class).table("t");
    AtomicLong now = new AtomicLong(1_000);
    List<Long> readEmpty = new ArrayList<>();
    before(Service.WRITE, request -> {
      long time = now.getAndAdd(10);
      simulation.setTime(now.get());
      assertThat(reader.get(Read.all().asOf(time))).isEmpty();
      readEmpty.add(time);
    });
    store.table("t").mutate(Mutation.of("r").deleteColumn("F", "q").put("F", "q", "v"));

    assertThat(reader.get(Read.all())).hasSize(1);
    assertThat(readEmpty).hasSizeGreaterThan(1);
    for (long time : readEmpty) {
      assertThat(reader.get(Read.all().asOf(time))).as("as of %d", time).isEmpty();
    }
  }
}
