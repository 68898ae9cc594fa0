package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Plan;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.compaction.Maintenance;
import io.bennu.engine.compaction.Sizes;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Writers, readers and the background compaction at once, with little memory. */
class ConcurrencyTest {
  private static final int WRITERS = 3;
  private static final int COMMITS = 1500;

  @Test
  void everyReadSeesWholeCommits() throws Exception {
    Resources resources = new Resources(
        new PartCache(200_000),
        new Maintenance(150_000),
        new Sizes(32, 1 << 20, 256, 1 << 20, 20_000, Long.MAX_VALUE, 0),
        new CommitMemory.Pool(1 << 24),
        System::currentTimeMillis);
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Engine engine = new Disk().open(resources)) {
      Store store = engine.connect();
      TableSchema table = Fixtures.createSimple(store, Fixtures.NAME, new Retention(0, 1, false));
      List<Future<?>> writers = IntStream.range(0, WRITERS)
          .<Future<?>>mapToObj(
              seed -> threads.submit(() -> writePairs(engine.connect(), table, new Random(seed))))
          .toList();
      for (int round = 0; !writers.stream().allMatch(Future::isDone); round++) {
        requirePairs(store, table, List.of(Plan.Direction.values()).get(round % 3));
      }
      for (Future<?> writer : writers) {
        writer.get();
      }
      assertThat(requirePairs(store, table, Plan.Direction.FORWARD)).isGreaterThan(1000);
      assertThat(engine.parts().catalog().require(Fixtures.NAME).tablets().list())
          .hasSizeGreaterThan(1);
    } finally {
      threads.shutdownNow();
    }
  }

  /** The rows with the keys k and -k are always written, or deleted, together. */
  private static void writePairs(Store store, TableSchema table, Random random) {
    for (int i = 0; i < COMMITS; i++) {
      long key = 1L + random.nextInt(2000);
      long value = random.nextLong();
      if (random.nextInt(4) > 0) {
        Fixtures.upsert(
            store,
            table,
            List.of(List.of(key, value, "v" + value), List.of(-key, value, "v" + value)));
      } else {
        Write delete = Fixtures.write(
            table,
            Write.Kind.DELETE,
            table.columns().subList(0, 1),
            List.of(List.of(key), List.of(-key)),
            null);
        store.commit(new Commit(List.of(delete), Commit.CLOCK));
      }
    }
  }

  private static int requirePairs(Store store, TableSchema table, Plan.Direction direction) {
    List<List<Object>> rows = Fixtures.read(
        store, new Plan.Scan(table, table.columns(), null, direction), ReadView.LATEST);
    Map<Long, List<Object>> byKey =
        rows.stream().collect(Collectors.toMap(row -> (Long) row.get(0), row -> row.subList(1, 3)));
    byKey.forEach((key, values) ->
        assertThat(byKey.get(-key)).isEqualTo(List.of(values.get(0), "v" + values.get(0))));
    return rows.size();
  }
}
