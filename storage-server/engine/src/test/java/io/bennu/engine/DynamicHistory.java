package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.Cells;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.type.DataType;
import io.bennu.engine.compaction.Depth;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Random writes that give the declared A.N and the dynamic A.X the same values, so that every read
 * must show them alike. At some point X is declared.
 */
final class DynamicHistory implements AutoCloseable {
  private static final Column X = Column.dynamic(0, "A", "X", DataType.BIGINT);
  private static final int KEYS = 40;

  private final Random random;
  private final Resources resources;
  private final AtomicLong now = new AtomicLong(1_000_000);
  private final List<Snapshot> snapshots = new ArrayList<>();
  private final boolean writesNulls;
  private Disk disk = new Disk();
  private Engine engine;
  private Store store;
  private TableSchema table;
  private boolean declared;

  DynamicHistory(long seed) {
    random = new Random(seed);
    resources = Fixtures.varied(
        seed,
        Fixtures.resources(
            seed % 2 == 0 ? Fixtures.tiny(1 << 16) : Resources.SHARED.sizes(), 1 << 20, now::get));
    open();
    Retention kept = new Retention(any(List.of(5L, 40L, 10_000L)), 1 + random.nextInt(3), false);
    writesNulls = seed % 4 < 2;
    boolean rowsExpire = seed % 3 == 1;
    TableOptions options = new TableOptions(any(List.of(0, 0, 3)), "0", true, kept)
        .withRetention(
            rowsExpire ? kept.withTtl(25) : kept,
            seed % 3 == 2 ? Map.of("A", kept.withTtl(25)) : Map.of());
    table = Fixtures.createSimple(store, Fixtures.NAME, options);
  }

  private void open() {
    engine = disk.open(resources);
    store = engine.connect();
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  void step() {
    now.addAndGet(random.nextInt(4));
    switch (random.nextInt(24)) {
      case 0, 1 ->
        engine.maintain(
            engine.parts().catalog().require(Fixtures.NAME),
            any(List.of(Depth.values())),
            () -> false);
      case 2 -> {
        Disk left = disk.afterPowerLoss();
        close();
        disk = left;
        snapshots.clear();
        open();
      }
      case 3 -> snapshots.add(store.snapshot());
      case 4 -> {
        snapshots.forEach(Snapshot::close);
        snapshots.clear();
      }
      default -> commit();
    }
    check(ReadView.LATEST);
    snapshots.forEach(snapshot -> check(new ReadView(snapshot, ReadView.UNBOUNDED)));
    if (!declared) {
      ReadView past = new ReadView(null, now.get() - random.nextInt(30));
      assertThat(Fixtures.errorOf(() -> check(past))).isIn(null, SqlError.SNAPSHOT_TOO_OLD);
    }
  }

  void declare() {
    store.define(
        new Ddl.AddColumns(
            Fixtures.NAME, false, List.of(Fixtures.column("A", "X", DataType.INTEGER, null))),
        Commit.CLOCK);
    table = store.table(Fixtures.NAME, ReadView.UNBOUNDED).orElseThrow();
    declared = true;
  }

  private void commit() {
    List<Write> writes =
        Stream.generate(this::anyWrite).limit(1 + random.nextInt(3)).toList();
    long timestamp =
        declared || random.nextInt(3) > 0 ? Commit.CLOCK : now.get() - random.nextInt(12);
    assertThat(Fixtures.errorOf(() -> store.commit(new Commit(writes, timestamp))))
        .isIn(null, timestamp == Commit.CLOCK ? null : SqlError.SNAPSHOT_TOO_OLD);
  }

  private Write anyWrite() {
    int choice = random.nextInt(6);
    List<Column> columns = choice < 2
        ? table.columns().subList(0, 1)
        : List.of(table.columns().get(0), table.columns().get(1), X);
    List<List<Object>> rows = new ArrayList<>();
    for (int left = any(List.of(1, 2, 12)); left > 0; left--) {
      Long value = writesNulls && random.nextInt(5) == 0 ? null : (long) random.nextInt(100);
      rows.add(Arrays.asList((long) random.nextInt(KEYS), value, value));
    }
    Write write = Fixtures.write(
        table, choice == 0 ? Write.Kind.DELETE : Write.Kind.UPSERT, columns, rows, null);
    return write.with(write.columnIds(), write.rows(), choice < 2 ? List.of() : List.of(X));
  }

  private void check(ReadView view) {
    Column n = table.columns().get(1);
    Plan.Direction direction = any(List.of(Plan.Direction.values()));
    List<Column> columns = List.of(
        table.columns().get(0), n, X, PseudoColumns.writeTime(n), PseudoColumns.writeTime(X));
    for (List<Object> row :
        Fixtures.read(store, new Plan.Scan(table, columns, null, direction), view)) {
      assertThat(row.get(2)).as("%s at %s", row, view).isEqualTo(row.get(1));
      assertThat(row.get(4))
          .as("%s at %s", row, view)
          .isEqualTo(row.get(1) == null ? row.get(4) : row.get(3));
    }
    // Declaring X commits its versions anew, so that HISTORY keeps them longer. A NULL that is
    // replaced within its millisecond hides the older versions of a dynamic cell only.
    if (!declared && !writesNulls && view.equals(ReadView.LATEST)) {
      Plan.Direction ordered = any(List.of(Plan.Direction.FORWARD, Plan.Direction.REVERSE));
      RawHistory.assertSame(versions("X", ordered, view), versions("N", ordered, view), view);
    }
  }

  private List<List<Object>> versions(String qualifier, Plan.Direction direction, ReadView view) {
    Expr named = new Expr.Call(
        Operator.EQUAL,
        List.of(new Expr.Field(2, DataType.VARCHAR), new Expr.Literal(qualifier, DataType.VARCHAR)),
        DataType.BOOLEAN);
    List<Column> columns = List.of(table.columns().get(0), Cells.TIMESTAMP, Cells.TEXT);
    return Fixtures.read(store, new Plan.Scan(Cells.of(table), columns, named, direction), view);
  }

  @Override
  public void close() {
    engine.close();
  }
}
