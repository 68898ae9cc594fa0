package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is left when everything that was not forced to the disk is lost. */
class PowerLossTest {
  private static final Sizes SIZES = Fixtures.tiny(1 << 14);

  private static Engine open(Disk disk) {
    return disk.open(Fixtures.resources(SIZES, 1 << 24, System::currentTimeMillis));
  }

  private static List<List<Object>> rows(long from, long to) {
    return LongStream.range(from, to)
        .mapToObj(key -> List.<Object>of(key, key, "v" + key))
        .toList();
  }

  private static List<List<Object>> survivors(Disk disk, TableSchema table) {
    try (Engine engine = open(disk.afterPowerLoss())) {
      return Fixtures.readAll(engine.connect(), table, ReadView.UNBOUNDED);
    }
  }

  @Test
  void everyAcknowledgedCommitSurvivesAtEveryStepOfCompaction() {
    Disk disk = new Disk();
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      TableSchema table = Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT);
      for (int count = 10; count <= 80; count += 10) {
        Fixtures.upsert(store, table, rows(Math.max(0, count - 13), count));
        List<List<Object>> expected = rows(0, count);
        disk.onBlobWrite = () -> assertThat(survivors(disk, table)).isEqualTo(expected);
        disk.onBlobWrite.run();
        engine.compactor().compact(engine.parts().catalog().require(Fixtures.NAME), Depth.MINOR);
        disk.onBlobWrite.run();
      }
    }
  }

  @Test
  void anUnforcedCommitIsLostWholeOrKeptWhole() {
    Disk disk = new Disk();
    try (Engine engine = open(disk)) {
      Store store = engine.connect();
      TableOptions unforced = new TableOptions(0, "0", false, Retention.DEFAULT);
      TableSchema first = Fixtures.createSimple(store, Fixtures.NAME, unforced);
      TableSchema second = Fixtures.createSimple(store, new TableName("", "U"), unforced);
      store.commit(new Commit(
          Stream.of(first, second)
              .map(table ->
                  Fixtures.write(table, Write.Kind.UPSERT, table.columns(), rows(0, 3), null))
              .toList(),
          Commit.CLOCK));
      assertThat(survivors(disk, first)).isEmpty();

      store.define(new Ddl.Compact(Fixtures.NAME), Commit.CLOCK);
      assertThat(survivors(disk, first)).isEqualTo(rows(0, 3));
      assertThat(survivors(disk, second)).isEqualTo(rows(0, 3));
    }
  }
}
