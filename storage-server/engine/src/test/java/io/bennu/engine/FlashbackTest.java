package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.SequenceDefinition;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.CellEdit;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Depth;
import io.bennu.engine.disk.EntryKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** FLASHBACK beside compaction, other writers and losses of power. */
class FlashbackTest extends FlashbackRig {
  @Test
  void onlyWhatDiffersIsReadAndWritten() {
    Retention cellsLive = MINUTE.withTtl(10_000);
    TableSchema table = Fixtures.createSimple(
        store, Fixtures.NAME, TableOptions.DEFAULT.withRetention(MINUTE, Map.of("B", cellsLive)));
    Fixtures.upsert(store, table, rows(0, 2));
    long time = mark();
    Fixtures.upsert(store, table, List.of(List.of(1L, -1L)));
    clock.addAndGet(6_000);
    assertThat(flashback(time)).isEqualTo(1);
    clock.addAndGet(6_000);
    assertThat(rowsAt(ReadView.UNBOUNDED))
        .containsExactly(Arrays.asList(0L, 0L, null), Arrays.asList(1L, 1L, null));

    run(DROP);
    Fixtures.upsert(store, Fixtures.createSimple(store, Fixtures.NAME, MINUTE), rows(0, 300));
    run(new Ddl.Compact(Fixtures.NAME));
    time = mark();
    Fixtures.upsert(store, table(), List.of(List.of(100L, -1L)));
    losePower();
    disk.forgetBlobsRead(engine);
    assertThat(flashback(time)).isEqualTo(1);
    assertThat(disk.blobsRead())
        .as("one group, and the Bloom filter for the write")
        .isEqualTo(2);
  }

  @Test
  void aWriteDuringTheComparisonIsUndoneToo() {
    createFilled(30);
    run(new Ddl.Compact(Fixtures.NAME));
    long time = mark();
    Fixtures.upsert(store, table(), List.of(List.of(3L, -1L)));
    losePower();
    Store other = engine.connect();
    TableSchema table = table();
    disk.onRead = () -> {
      disk.onRead = () -> {};
      Fixtures.upsert(other, table, List.of(List.of(29L, -1L), List.of(40L, -1L)));
    };
    assertThat(flashback(time)).isEqualTo(3);
    assertThat(rowsAt(ReadView.UNBOUNDED)).isEqualTo(rows(0, 30));
    Fixtures.upsert(other, table, rows(0, 1));
  }

  @Test
  void aRowWrittenWhileTheIndexesAreBuiltIsNotLost() {
    createFilled(30);
    run(TRUNCATE);
    TableSchema empty = table();
    engine
        .compactor()
        .compact(engine.parts().catalog().require(Fixtures.NAME).atCommit(0), Depth.MINOR);
    losePower();
    Store writer = engine.connect();
    disk.onRead = () -> {
      disk.onRead = () -> {};
      Fixtures.upsert(writer, empty, rows(50, 51));
    };
    assertThat(Fixtures.errorOf(() -> run(UNDROP))).isEqualTo(SqlError.TABLE_EXISTS);
    assertThat(rowsAt(ReadView.UNBOUNDED)).isEqualTo(rows(50, 51));
    Indexes.requireAgreement(
        store, table(), store.indexes(empty.id()).get(0), new ReadView(null, ReadView.UNBOUNDED));
  }

  @Test
  void aTableComesBackWholeOrNotAtAll() {
    createFilled(30);
    run(DROP);
    List<Disk> moments = new ArrayList<>();
    Disk live = disk;
    live.onForcedWrite = () -> moments.add(live.afterPowerLoss());
    run(UNDROP);
    live.onForcedWrite = () -> {};
    Set<Boolean> outcomes = new HashSet<>();
    for (Disk moment : moments) {
      disk = moment;
      losePower();
      boolean back = rowsAt(ReadView.UNBOUNDED) != null;
      outcomes.add(back);
      if (!back) {
        run(UNDROP);
      }
      Index index = store.indexes(table().id()).get(0);
      assertThat(Indexes.requireAgreement(
              store, table(), index, new ReadView(null, ReadView.UNBOUNDED)))
          .isEqualTo(30);
    }
    assertThat(outcomes).containsExactlyInAnyOrder(true, false);
  }

  @Test
  void rowsAreNotPurgedWhileTheyComeBack() {
    createFilled(30);
    run(new Ddl.Compact(Fixtures.NAME));
    run(DROP);
    losePower();
    disk.onRead = () -> {
      disk.onRead = () -> {};
      clock.addAndGet(MINUTE.historyMillis());
      sweep();
    };
    run(UNDROP);
    sweep();
    assertThat(rowsAt(ReadView.UNBOUNDED)).isEqualTo(rows(0, 30));
  }

  @Test
  void whatIsPastItsHistoryIsRefused() {
    createFilled(3);
    long time = mark();
    Fixtures.upsert(store, table(), List.of(List.of(1L, -1L)));
    clock.addAndGet(MINUTE.historyMillis());
    run(new Ddl.Compact(Fixtures.NAME));
    assertThat(Fixtures.errorOf(() -> flashback(time))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);

    long full = mark();
    run(TRUNCATE);
    clock.addAndGet(MINUTE.historyMillis());
    assertThat(Fixtures.errorOf(() -> run(UNDROP))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
    sweep();
    assertThat(Fixtures.errorOf(() -> run(UNDROP))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
    assertThat(Fixtures.errorOf(() -> flashback(full))).isEqualTo(SqlError.SNAPSHOT_TOO_OLD);
  }

  @Test
  void aRawTableComesBackWithItsCellsButGoesBackToNoTime() {
    run(new RawDdl.Create(Fixtures.NAME, false, List.of("f"), TableOptions.DEFAULT));
    assertThat(increment()).isEqualTo(1);
    assertThat(Fixtures.errorOf(() -> flashback(0))).isEqualTo(SqlError.UNSUPPORTED);
    run(TRUNCATE);
    assertThat(increment()).isEqualTo(1);
    assertThat(Fixtures.errorOf(() -> run(UNDROP))).isEqualTo(SqlError.TABLE_EXISTS);
    mutate(CellEdit.deleteRow());
    run(UNDROP);
    assertThat(increment()).isEqualTo(2);
    run(DROP);
    losePower();
    run(UNDROP);
    losePower();
    assertThat(increment()).isEqualTo(3);
  }

  private long increment() {
    return mutate(CellEdit.increment("f", new byte[] {1}, 1)).sums().get(0);
  }

  private Mutated mutate(CellEdit edit) {
    return store.mutate(Fixtures.NAME, List.of(new RowMutation(new byte[] {7}, List.of(edit))));
  }

  @Test
  void anIdentityGoesOnWhereItStoppedUntilItsTableIsPurged() {
    Ddl.ColumnDefinition key = new Ddl.ColumnDefinition(
        new Ddl.ColumnName("", "K"),
        DataType.BIGINT,
        true,
        null,
        null,
        new Ddl.IdentityDefinition(false, SequenceDefinition.DEFAULT));
    run(new Ddl.CreateTable(
        Fixtures.NAME,
        false,
        List.of(key),
        List.of(new Ddl.KeyDefinition("K", false)),
        new TableOptions(0, "0", true, MINUTE),
        List.of()));
    long counter = ((Generator.Identity) table().columns().get(0).generator()).sequenceId();
    assertThat(store.nextValues(counter, 5)).isEqualTo(1);
    run(DROP);
    assertThat(Fixtures.errorOf(() -> store.nextValues(counter, 1)))
        .isEqualTo(SqlError.STALE_SCHEMA);
    run(UNDROP);
    losePower();
    assertThat(store.nextValues(counter, 1)).isEqualTo(6);

    run(TRUNCATE);
    clock.addAndGet(MINUTE.historyMillis());
    sweep();
    losePower();
    assertThat(store.nextValues(counter, 1)).isGreaterThan(6);
    run(DROP);
    clock.addAndGet(MINUTE.historyMillis());
    sweep();
    assertThat(engine.parts().entries().get(EntryKind.COUNTER.key(counter))).isNull();
  }

  private void sweep() {
    boolean more;
    do {
      more = engine.compactor().sweep();
    } while (more);
  }
}
