package io.bennu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A table whose commits give the declared A.N and the dynamic A.X one value. In turn it is created,
 * filled, has X declared, which moves its cells, loses a row, and is dropped.
 */
final class DynamicSubject extends Subject<DynamicSubject.State> {
  static final TableName NAME = new TableName("", "Y");

  /** So many changes come before X is declared. */
  static final int BEFORE_DECLARING = 4;

  /** The values are by key. */
  record State(boolean exists, boolean declared, Map<Long, Long> values) {}

  private static final State NONE = new State(false, false, Map.of());
  private static final Column X = Column.dynamic(0, "A", "X", DataType.BIGINT);
  private static final int ROWS = BEFORE_DECLARING - 1;

  private final boolean forcesLog;

  DynamicSubject(boolean forcesLog) {
    super(NONE);
    this.forcesLog = forcesLog;
  }

  @Override
  void change(Store store, Random random) {
    State now = state();
    if (!now.exists) {
      attempt(
          new State(true, false, Map.of()),
          true,
          () -> Fixtures.createSimple(
              store, NAME, new TableOptions(0, "0", forcesLog, Retention.DEFAULT)));
    } else if (!now.declared && now.values.size() < ROWS) {
      addRowAndChangeFirst(store, random);
    } else if (!now.declared) {
      Ddl declare = new Ddl.AddColumns(
          NAME, false, List.of(Fixtures.column("A", "X", DataType.BIGINT, null)));
      attempt(new State(true, true, now.values), true, () -> store.define(declare, Commit.CLOCK));
    } else if (now.values.size() == ROWS) {
      deleteFirstRow(store);
    } else {
      attempt(NONE, true, () -> store.define(new Ddl.DropTable(NAME, false), Commit.CLOCK));
    }
  }

  private void addRowAndChangeFirst(Store store, Random random) {
    TableSchema table = store.table(NAME, ReadView.UNBOUNDED).orElseThrow();
    long key = state().values.size();
    long value = random.nextInt(1_000);
    Map<Long, Long> values = new HashMap<>(state().values);
    values.put(0L, value);
    values.put(key, value);
    Write write = Fixtures.write(
        table,
        Write.Kind.UPSERT,
        columns(table),
        List.of(List.of(0L, value, value), List.of(key, value, value)),
        null);
    commit(store, write.with(write.columnIds(), write.rows(), List.of(X)), values);
  }

  private void deleteFirstRow(Store store) {
    TableSchema table = store.table(NAME, ReadView.UNBOUNDED).orElseThrow();
    Map<Long, Long> values = new HashMap<>(state().values);
    values.remove(0L);
    List<Column> key = table.columns().subList(0, 1);
    commit(
        store, Fixtures.write(table, Write.Kind.DELETE, key, List.of(List.of(0L)), null), values);
  }

  private void commit(Store store, Write write, Map<Long, Long> values) {
    attempt(
        new State(true, state().declared, values),
        forcesLog,
        () -> store.commit(new Commit(List.of(write), Commit.CLOCK)));
  }

  private static List<Column> columns(TableSchema table) {
    return List.of(table.columns().get(0), table.columns().get(1), X);
  }

  @Override
  State read(Store store) {
    return store
        .table(NAME, ReadView.UNBOUNDED)
        .map(table -> read(store, table))
        .orElse(NONE);
  }

  private static State read(Store store, TableSchema table) {
    Map<Long, Long> values = new HashMap<>();
    Plan scan = new Plan.Scan(table, columns(table), null, Plan.Direction.FORWARD);
    for (List<Object> row : Fixtures.read(store, scan, ReadView.LATEST)) {
      assertThat(row.get(2)).as("X of %s", row).isEqualTo(row.get(1));
      values.put((Long) row.get(0), (Long) row.get(1));
    }
    boolean declared = table.columns().stream().map(Column::name).anyMatch(X.name()::equals);
    return new State(true, declared, values);
  }
}
