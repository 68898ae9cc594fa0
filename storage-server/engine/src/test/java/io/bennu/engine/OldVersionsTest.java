package io.bennu.engine;

import static io.bennu.engine.Fixtures.NAME;
import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Plan;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.block.Group;
import io.bennu.engine.compaction.Sizes;
import io.bennu.engine.tablet.Tablet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Old versions cost reads little. It counts the work, since times would vary. */
class OldVersionsTest {
  private static final int ROWS = 200;
  private static final int ROUNDS = 101;
  private static final long START = 1_000;

  private final AtomicLong clock = new AtomicLong(START);
  private final Disk disk = new Disk();
  private final Sizes sizes = new Sizes(
      ROWS, 200 << 10, 1 << 20, 1 << 30, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE / 2);
  private final Engine engine = disk.open(Fixtures.resources(sizes, 1 << 26, clock::get));
  private final Store store = engine.connect();
  private final TableSchema table = Fixtures.createSimple(store, NAME, Retention.DEFAULT);

  @AfterEach
  void close() {
    engine.close();
  }

  private static List<List<Object>> round(long number) {
    return LongStream.range(0, ROWS)
        .mapToObj(key -> List.<Object>of(key, key + number, "s" + number))
        .toList();
  }

  private void write(int from, int to) {
    for (int number = from; number < to; number++) {
      clock.set(START + number);
      Fixtures.upsert(store, table, round(number));
    }
  }

  private List<List<Object>> scan(long before) {
    return Fixtures.read(
        store,
        new Plan.Scan(table, table.columns(), null, Plan.Direction.ANY),
        new ReadView(null, before));
  }

  private Tablet tablet() {
    return engine.parts().catalog().require(NAME).tablets().list().get(0);
  }

  private long wastedNanos() {
    return tablet().delta().wastedNanos().get();
  }

  @Test
  void historyNeitherShrinksGroupsNorIsReadForThePresent() {
    write(0, ROUNDS);
    store.define(new Ddl.Compact(NAME), Commit.CLOCK);
    Group group = tablet().runs().get(0).groups().get(0);
    assertThat(group.rowCount()).isEqualTo(ROWS);
    assertThat(group.summary().historyBytes()).isGreaterThan(3L * sizes.groupBytes());

    AtomicInteger reads = new AtomicInteger();
    disk.onRead = reads::incrementAndGet;
    assertThat(scan(ReadView.UNBOUNDED)).isEqualTo(round(ROUNDS - 1));
    assertThat(reads).hasValue(0);
  }

  @Test
  void aFirstScanOfThePastReadsOneLayerOfEachOfItsColumns() {
    write(0, ROUNDS);
    store.define(new Ddl.Compact(NAME), Commit.CLOCK);
    tablet().runs().get(0).groups().get(0).blobs().skip(1).forEach(Blob::uncache);
    AtomicInteger reads = new AtomicInteger();
    disk.onRead = reads::incrementAndGet;

    Plan numbers = new Plan.Scan(table, table.columns().subList(0, 2), null, Plan.Direction.ANY);
    assertThat(Fixtures.read(store, numbers, new ReadView(null, START + 51)))
        .isEqualTo(round(50).stream().map(row -> row.subList(0, 2)).toList());
    assertThat(reads).as("the directory and a layer of N").hasValue(2);
    assertThat(scan(START + 51)).isEqualTo(round(50));
    assertThat(reads).as("and one of S").hasValue(3);
  }

  @Test
  void changesInMemoryThatAreTooLateAreNotWalked() {
    write(0, 1);
    store.define(new Ddl.Compact(NAME), Commit.CLOCK);
    write(1, ROUNDS);
    assertThat(scan(START + 1)).isEqualTo(round(0));
    assertThat(wastedNanos()).isZero();

    assertThat(scan(ReadView.UNBOUNDED)).isEqualTo(round(ROUNDS - 1));
    long ofPresent = wastedNanos();
    assertThat(scan(START + 51)).isEqualTo(round(50));
    assertThat(wastedNanos() - ofPresent).isPositive().isLessThan(2 * ofPresent);
  }
}
