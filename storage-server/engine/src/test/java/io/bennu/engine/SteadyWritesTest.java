package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.engine.block.Group;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Maintenance;
import io.bennu.engine.compaction.Sizes;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** How much work a flush does, and what it does not wait for. */
class SteadyWritesTest {
  private static final int GROUP_ROWS = 50;
  private static final int TABLET_ROWS = 1_000;
  private static final long DELTA_BYTES = 1 << 20;
  private static final long NEVER = Long.MAX_VALUE / 2;

  private final Disk disk = new Disk();
  private final Engine engine = disk.open(resources());
  private final Store store = engine.connect();
  private final TableSchema table = Fixtures.createSimple(store, NAME, Retention.DEFAULT);

  private static Resources resources() {
    Sizes sizes = new Sizes(GROUP_ROWS, 1 << 20, TABLET_ROWS, 1 << 30, NEVER, NEVER, NEVER);
    Resources usual = Fixtures.resources(sizes, 1 << 24, () -> 1_000);
    return new Resources(
        usual.cache(),
        new Maintenance(DELTA_BYTES),
        sizes,
        usual.commitMemory(),
        usual.wallMillis());
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private static List<List<Object>> rows(long first, int count, int step, int textLength) {
    return LongStream.range(0, count)
        .mapToObj(i -> List.<Object>of(
            first + i * step, i, (i + "x".repeat(textLength)).substring(0, textLength)))
        .toList();
  }

  private List<Tablet> tablets(TableName name) {
    return engine.parts().catalog().require(name).tablets().list();
  }

  private List<Group> groups() {
    return tablets(NAME).stream()
        .flatMap(tablet -> tablet.runs().stream())
        .flatMap(run -> run.groups().stream())
        .toList();
  }

  private void compact(Depth depth) {
    engine.compactor().compact(engine.parts().catalog().require(NAME), depth);
  }

  @Test
  void groupsThatRipenTogetherAreRewrittenOverSeveralFlushes() {
    Fixtures.upsert(store, table, rows(0, TABLET_ROWS, 1, 40));
    compact(Depth.MERGE);
    List<Long> rewritten = new ArrayList<>();
    for (int flush = 0; flush < 50; flush++) {
      Fixtures.upsert(store, table, rows(flush, TABLET_ROWS / GROUP_ROWS, GROUP_ROWS, 40));
      compact(Depth.MINOR);
      rewritten.add(groups().stream().filter(group -> !group.hasPatch()).count());
    }

    assertThat(rewritten).allMatch(count -> count <= 4);
    assertThat(rewritten.stream().mapToLong(count -> count).sum()).isGreaterThanOrEqualTo(20);
  }

  @Test
  void aSplitRewritesOnlyTheGroupsThatItCuts() {
    for (int run = 0; run < 3; run++) {
      Fixtures.upsert(store, table, rows(run, TABLET_ROWS, 3, 1));
      compact(Depth.MINOR);
    }
    List<Group> before = groups();
    Fixtures.upsert(store, table, rows(-1, 1, 1, 1));
    compact(Depth.MINOR);

    assertThat(tablets(NAME)).hasSize(3);
    assertThat(before).filteredOn(group -> !groups().contains(group)).hasSizeBetween(1, 6);
    assertThat(Fixtures.readAll(store, table, ReadView.UNBOUNDED))
        .extracting(row -> (Long) row.get(0))
        .isEqualTo(LongStream.range(-1, 3 * TABLET_ROWS).boxed().toList());
  }

  @Test
  void aLongCompactionStopsToFlushWhatWritersWaitFor() {
    TableName otherName = new TableName("", "OTHER");
    TableSchema other = Fixtures.createSimple(store, otherName, Retention.DEFAULT);
    Fixtures.upsert(store, table, rows(0, TABLET_ROWS, 1, 1));
    List<Boolean> flushedFirst = new ArrayList<>();
    disk.onBlobWrite = () -> {
      disk.onBlobWrite = () -> flushedFirst.add(tablets(NAME).get(0).runs().isEmpty()
          && !tablets(otherName).get(0).runs().isEmpty());
      Fixtures.upsert(store, other, rows(0, 100, 1, 2_000));
    };
    compact(Depth.MERGE);
    disk.onBlobWrite = () -> {};
    engine.close();

    assertThat(flushedFirst).contains(true);
    try (Engine reopened = disk.open(resources())) {
      assertThat(Fixtures.readAll(reopened.connect(), other, ReadView.UNBOUNDED))
          .hasSize(100);
      assertThat(Fixtures.readAll(reopened.connect(), table, ReadView.UNBOUNDED))
          .hasSize(TABLET_ROWS);
    }
  }
}
