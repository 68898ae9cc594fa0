package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Flashback;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import java.util.List;
import java.util.Random;

/** A table that is created, filled, altered, truncated, dropped and brought back, in turn. */
final class TableSubject extends Subject<TableSubject.State> {
  static final int STATEMENTS = 8;

  /** A table that does not exist has no columns. */
  record State(List<String> columns, int rows) {}

  private static final TableName NAME = new TableName("", "D");
  private static final List<String> NARROW = List.of("K", "N", "S");
  private static final List<String> WIDE = List.of("K", "N", "S", "X");
  private static final State NONE = new State(List.of(), 0);

  /** Each follows from the one before by the statement with its number. */
  private static final List<State> CYCLE = List.of(
      new State(NARROW, 0),
      new State(NARROW, 2),
      new State(WIDE, 2),
      NONE,
      new State(WIDE, 2),
      new State(WIDE, 0),
      new State(NARROW, 0),
      NONE);

  private int last = STATEMENTS - 1;

  TableSubject() {
    super(NONE);
  }

  @Override
  void change(Store store, Random random) {
    // The last attempt may have had no effect.
    last = state().equals(CYCLE.get(last)) ? (last + 1) % STATEMENTS : last;
    attempt(CYCLE.get(last), true, () -> run(store));
  }

  private void run(Store store) {
    switch (last) {
      case 0 -> Fixtures.createSimple(store, NAME, Retention.DEFAULT);
      case 1 ->
        Fixtures.upsert(
            store,
            store.table(NAME, ReadView.UNBOUNDED).orElseThrow(),
            List.of(List.of(1L), List.of(2L)));
      default -> store.define(statement(), Commit.CLOCK);
    }
  }

  private Ddl statement() {
    return switch (last) {
      case 2 ->
        new Ddl.AddColumns(NAME, false, List.of(Fixtures.column("A", "X", DataType.BIGINT, 7L)));
      case 4 -> new Flashback.ToBeforeDrop(NAME, null);
      case 5 -> new Ddl.Truncate(NAME, false, false);
      case 6 -> new Ddl.DropColumns(NAME, false, List.of(new Ddl.ColumnName("A", "X")));
      default -> new Ddl.DropTable(NAME, false);
    };
  }

  @Override
  State read(Store store) {
    return store
        .table(NAME, ReadView.UNBOUNDED)
        .map(table -> read(store, table))
        .orElse(NONE);
  }

  private static State read(Store store, TableSchema table) {
    return new State(
        table.columns().stream().map(Column::name).toList(),
        Fixtures.readAll(store, table, ReadView.UNBOUNDED).size());
  }
}
