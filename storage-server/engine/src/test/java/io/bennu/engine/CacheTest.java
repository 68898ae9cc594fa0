package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.memory.MemoryBudget;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Sizes;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What reads leave in the cache, as told by what later reads fetch from the disk. */
class CacheTest {
  private static final int GROUP_ROWS = 32;
  private static final int GROUPS = 100;
  private static final int VALUE_BYTES = 500;
  private static final long TABLE_BYTES = (long) GROUPS * GROUP_ROWS * VALUE_BYTES;
  private static final Sizes SIZES = new Sizes(
      GROUP_ROWS, 1 << 20, 800, 1 << 30, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE / 2);

  private static final Disk LOADED = new Disk();
  private static TableSchema table;

  private final Disk disk = LOADED.afterPowerLoss();
  private Resources resources;
  private Engine engine;
  private Store store;

  @BeforeAll
  static void load() {
    try (Engine engine =
        LOADED.open(Fixtures.resources(SIZES, 1 << 26, System::currentTimeMillis))) {
      Store store = engine.connect();
      table = Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT);
      Fixtures.upsert(
          store,
          table,
          LongStream.range(0, GROUPS * GROUP_ROWS).mapToObj(CacheTest::row).toList());
      store.define(new Ddl.Compact(Fixtures.NAME), Commit.CLOCK);
    }
  }

  private static List<Object> row(long key) {
    byte[] noise = new byte[VALUE_BYTES * 3 / 4];
    new Random(key).nextBytes(noise);
    return List.of(key, key, Base64.getEncoder().encodeToString(noise));
  }

  private void open(long cacheBytes) {
    resources = Fixtures.resources(SIZES, cacheBytes, System::currentTimeMillis);
    engine = disk.open(resources);
    store = engine.connect();
  }

  @AfterEach
  void close() {
    engine.close();
  }

  private int readsOf(Runnable work) {
    int before = disk.partsRead();
    work.run();
    return disk.partsRead() - before;
  }

  private static Plan.Scan texts(Expr keyFilter) {
    return new Plan.Scan(table, table.columns().subList(2, 3), keyFilter, Plan.Direction.ANY);
  }

  private int scan(Plan.Scan plan) {
    return readsOf(
        () -> assertThat(Fixtures.read(store, plan, ReadView.LATEST)).hasSize(GROUPS * GROUP_ROWS));
  }

  /** Reads a row of each of the last groups, which are more than a thread has windows for. */
  private int getHotRows(int times) {
    Expr isKey = new Expr.Call(
        Operator.EQUAL,
        List.of(new Expr.Field(0, DataType.BIGINT), new Expr.Parameter(0, DataType.BIGINT)),
        DataType.BOOLEAN);
    Plan get = texts(isKey);
    PreparedPlan prepared = store.prepare(get);
    return readsOf(() -> {
      for (long each = 0; each < 6L * times; each++) {
        long key = (GROUPS - 1 - each % 6) * GROUP_ROWS;
        assertThat(Fixtures.drain(prepared.open(new Object[] {key}, ReadView.LATEST), get.types()))
            .containsExactly(row(key).subList(2, 3));
      }
    });
  }

  @Test
  void openingReadsNoBlobAndClosingFreesTheBudget() {
    open(TABLE_BYTES);
    assertThat(disk.blobsRead()).isZero();
    scan(texts(null));
    assertThat(resources.budget().reserved(MemoryBudget.Use.MANIFESTS)).isPositive();
    engine.close();
    assertThat(resources.budget().free()).isEqualTo(TABLE_BYTES);
  }

  @Test
  void aScanCachesATableThatFitsUnlessItIsAskedNotTo() {
    open(TABLE_BYTES * 3 / 2);
    scan(texts(null).withNoCache());
    assertThat(scan(texts(null))).isEqualTo(GROUPS);
    assertThat(scan(texts(null))).isZero();
    assertThat(scan(texts(null).withNoCache())).isZero();
  }

  @Test
  void aTableThatIsALittleTooLargeStaysMostlyCached() {
    open(TABLE_BYTES);
    for (int round = 0; round < 4; round++) {
      scan(texts(null));
    }
    assertThat(scan(texts(null))).isBetween(1, GROUPS * 2 / 5);
  }

  @Test
  void aTableThatFitsReplacesWhatNobodyReads() {
    open(TABLE_BYTES / 3);
    scan(texts(null));
    Plan.Scan numbers = texts(null).withColumns(table.columns().subList(0, 2));
    for (int round = 0; round < 6; round++) {
      scan(numbers);
    }
    assertThat(scan(numbers)).isLessThan(GROUPS / 10);
  }

  @Test
  void aDroppedTableLeavesTheCache() {
    open(TABLE_BYTES * 3 / 2);
    scan(texts(null));
    assertThat(resources.cache().isHalfEmpty()).isFalse();
    store.define(new Ddl.DropTable(Fixtures.NAME, false), Commit.CLOCK);
    assertThat(resources.cache().isHalfEmpty()).isTrue();
  }

  @Test
  void largeScansLeaveHotRowsCached() {
    open(TABLE_BYTES / 3);
    assertThat(getHotRows(600)).isPositive();
    for (int round = 0; round < 4; round++) {
      scan(texts(null));
    }
    assertThat(getHotRows(1)).as("of 12 when cold").isLessThan(5);
  }

  @Test
  void rowsThatBecomeHotGetIntoAFullCache() {
    open(TABLE_BYTES / 3);
    scan(texts(null));
    assertThat(getHotRows(1)).isPositive();
    getHotRows(600);
    assertThat(getHotRows(1)).as("of 12 when cold").isLessThan(5);
  }
}
