package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Constraint;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.compaction.Sizes;
import io.bennu.engine.tablet.Tablet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What indexes cost and keep, and what violations say. */
class IndexUpkeepTest {
  /** More than a commit or a build takes in one step. */
  private static final int ROWS = 5 * Batch.MAX_ROWS;

  private static final IndexDdl.Create ONE_N =
      Indexes.create("ONE_N", true, List.of(Indexes.column("N", DataType.BIGINT)), null);

  private final AtomicLong clock = new AtomicLong(1_000);
  private final Disk disk = new Disk();
  private final Engine engine = disk.open(Fixtures.resources(Sizes.DEFAULT, 1 << 24, clock::get));
  private final Store store = engine.connect();
  private final long tableId =
      Fixtures.createSimple(store, Fixtures.NAME, Retention.DEFAULT).id();

  @AfterEach
  void close() {
    engine.close();
  }

  private TableSchema table() {
    return store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
  }

  private void define(Ddl ddl) {
    store.define(ddl, Commit.CLOCK);
  }

  private void writeAll(LongUnaryOperator n, String s) {
    Fixtures.upsert(
        store,
        table(),
        LongStream.range(0, ROWS)
            .mapToObj(key -> List.<Object>of(key, n.applyAsLong(key), s))
            .toList());
  }

  private Index index() {
    return store.indexes(tableId).get(0);
  }

  private Tablet tabletOf(long storageId) {
    return engine.parts().catalog().get(storageId).tablets().list().get(0);
  }

  @Test
  void aWriteThatChangesNoIndexedValueLeavesTheIndexAlone() {
    define(ONE_N);
    writeAll(key -> key, "a");
    long size = tabletOf(index().id()).delta().byteSize();
    writeAll(key -> key, "b");
    assertThat(tabletOf(index().id()).delta().byteSize()).isEqualTo(size);
  }

  @Test
  void anIndexKeepsNoHistory() {
    define(ONE_N);
    writeAll(key -> key, "a");
    writeAll(key -> ROWS + key, "a");
    engine.compactor().compact(engine.parts().catalog().get(index().id()), Depth.MINOR);
    assertThat(tabletOf(index().id()).storedRows()).isEqualTo(ROWS);
  }

  @Test
  void valuesMayBeSwappedBetweenRowsFarApartInOneCommit() {
    writeAll(key -> key, "a");
    define(ONE_N);
    writeAll(key -> ROWS - key, "a");
    assertThatThrownBy(() -> writeAll(key -> key % (ROWS - 1), "a"))
        .hasMessageContainingAll("ONE_N", "(N) = (0)");
    assertThat(Indexes.requireAgreement(store, table(), index(), ReadView.LATEST))
        .isEqualTo(ROWS);
  }

  @Test
  void aBuildThatFailsLateGivesItsMemoryBack() {
    writeAll(key -> key % (ROWS - 1), "a");
    assertThat(Fixtures.errorOf(() -> define(ONE_N))).isEqualTo(SqlError.UNIQUE_VIOLATED);
    long storageId = tableId + 1;
    Table storage = engine.parts().catalog().get(storageId);
    assertThat(tabletOf(storageId).estimateRows()).isPositive();
    engine.compactor().sweep();

    assertThat(storage.tablets().list().get(0).estimateRows()).isZero();
  }

  @Test
  void aBuildCanBeCancelled() {
    writeAll(key -> key, "a");
    disk.onAppend = store::cancel;
    assertThat(Fixtures.errorOf(() -> define(ONE_N))).isEqualTo(SqlError.CANCELLED);
    assertThat(store.indexes(tableId)).isEmpty();
  }

  @Test
  void aViolationOfACheckNamesItAndShowsTheRow() {
    Constraint small = new Constraint.Condition("SMALL", Indexes.with("N", Operator.LESS, 9));
    define(new Ddl.AddColumns(Fixtures.NAME, false, List.of(), List.of(small), null, null));
    assertThatThrownBy(() -> writeAll(key -> 2 * key, "a"))
        .hasMessageContainingAll("SMALL", "K = 5, N = 10");
  }

  @Test
  void aBackDatedDeleteMayNotTakeAwayANotNullValue() {
    define(new AlterTable.SetNotNull(Fixtures.NAME, new Ddl.ColumnName("", "N"), true));
    Fixtures.upsert(store, table(), List.of(List.of(1L, 7L)));
    long between = clock.addAndGet(10);
    clock.addAndGet(10);
    Fixtures.upsert(store, table(), List.of(List.of(1L)));
    Write delete = Fixtures.write(
        table(), Write.Kind.DELETE, table().columns().subList(0, 1), List.of(List.of(1L)), null);
    assertThat(Fixtures.errorOf(() -> store.commit(new Commit(List.of(delete), between))))
        .isEqualTo(SqlError.NULL_NOT_ALLOWED);
  }
}
