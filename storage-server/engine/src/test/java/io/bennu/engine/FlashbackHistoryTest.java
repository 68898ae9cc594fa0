package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Write;
import io.bennu.api.error.SqlError;
import io.bennu.engine.compaction.Depth;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Seeded mixes of writes, drops, flashbacks, compactions and crashes, held against a model. */
class FlashbackHistoryTest extends FlashbackRig {
  @Test
  void randomHistoriesReadAsTheyWere() {
    for (seed = 0; seed < 12; seed++) {
      disk = new Disk();
      losePower();
      runHistory();
    }
  }

  private void runHistory() {
    Random random = new Random(seed);
    List<Depth> depths = List.of(Depth.values());
    createFilled(20);
    Map<Long, List<Object>> present = new TreeMap<>();
    rows(0, 20).forEach(row -> present.put((Long) row.get(0), row));
    Deque<Map<Long, List<Object>>> truncated = new ArrayDeque<>();
    Map<Long, Map<Long, List<Object>>> past = new LinkedHashMap<>();
    for (int step = 0; step < 60; step++) {
      past.put(mark(), new TreeMap<>(present));
      long key = random.nextInt(30);
      switch (random.nextInt(10)) {
        case 0 -> {
          run(TRUNCATE);
          truncated.push(new TreeMap<>(present));
          present.clear();
        }
        case 1 -> {
          SqlError expected = truncated.isEmpty()
              ? SqlError.UNKNOWN_TABLE
              : present.isEmpty() ? null : SqlError.TABLE_EXISTS;
          assertThat(Fixtures.errorOf(() -> run(UNDROP))).as("seed %d", seed).isEqualTo(expected);
          if (expected == null) {
            present.putAll(truncated.pop());
          }
        }
        case 2 -> {
          run(DROP);
          past.put(mark(), null);
          if (random.nextBoolean()) {
            losePower();
          }
          run(UNDROP);
        }
        case 3, 4 -> {
          List<Long> times =
              past.keySet().stream().filter(time -> past.get(time) != null).toList();
          long time = times.get(random.nextInt(times.size()));
          Map<Long, List<Object>> then = past.get(time);
          long differing = LongStream.range(0, 30)
              .filter(k -> !Objects.equals(then.get(k), present.get(k)))
              .count();
          assertThat(flashback(time)).as("seed %d", seed).isEqualTo(differing);
          present.clear();
          present.putAll(then);
        }
        case 5 ->
          engine
              .compactor()
              .compact(
                  engine.parts().catalog().require(Fixtures.NAME),
                  depths.get(random.nextInt(depths.size())));
        case 6 -> losePower();
        case 7 -> {
          Write delete = Fixtures.write(
              table(),
              Write.Kind.DELETE,
              table().columns().subList(0, 1),
              List.of(List.of(key)),
              null);
          store.commit(new Commit(List.of(delete), Commit.CLOCK));
          present.remove(key);
        }
        default -> {
          present.put(
              key, Arrays.asList(key, (long) random.nextInt(3), random.nextBoolean() ? null : "w"));
          Fixtures.upsert(store, table(), List.of(present.get(key)));
        }
      }
      assertThat(rowsAt(ReadView.UNBOUNDED))
          .as("seed %d", seed)
          .containsExactlyElementsOf(present.values());
      assertThat(store.indexes(table().id()))
          .singleElement()
          .satisfies(index -> Indexes.requireAgreement(
              store, table(), index, new ReadView(null, ReadView.UNBOUNDED)));
    }
    past.forEach((time, rows) -> assertThat(rowsAt(time + 1))
        .as("seed %d at %d", seed, time)
        .isEqualTo(rows == null ? null : List.copyOf(rows.values())));
  }
}
