package io.bennu.engine;

import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.engine.blob.PartCache;
import io.bennu.engine.bulk.BulkSizes;
import io.bennu.engine.compaction.Maintenance;
import io.bennu.engine.compaction.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Short ways to define, write and read tables through a {@link Store}. */
final class Fixtures {
  static final TableName NAME = new TableName("", "T");

  /** A few dozen rows make groups, runs and tablets. Nothing is compacted unless a test asks. */
  static Sizes tiny(int groupBytes) {
    return new Sizes(
        6, groupBytes, 16, 1 << 20, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE / 2);
  }

  private Fixtures() {}

  static Resources resources(Sizes sizes, long cacheBytes, LongSupplier clock) {
    return new Resources(
        new PartCache(cacheBytes),
        new Maintenance(1L << 30),
        sizes,
        new CommitMemory.Pool(1 << 24),
        clock);
  }

  /** The same resources, under which every commit is a large one, of many pieces and flushes. */
  static Resources withLargeCommits(Resources given) {
    return new Resources(
        given.cache(),
        given.maintenance(),
        given.sizes(),
        new CommitMemory.Pool(1 << 24, new BulkSizes(0, 2, 2_000, 4_000, 0)),
        given.wallMillis());
  }

  /** The same resources, with so little memory that a replay writes out each commit. */
  static Resources withNoRoomForDeltas(Resources given) {
    return new Resources(
        given.cache(), new Maintenance(1), given.sizes(), given.commitMemory(), given.wallMillis());
  }

  /** Those wait for a compaction of their table, so none can be made from inside one. */
  static boolean makesLargeCommits(Resources resources) {
    return resources.commitMemory().bulk().smallBytes() == 0;
  }

  /** A quarter of a random test's seeds make large commits. */
  static Resources varied(long seed, Resources given) {
    return seed % 4 == 3 ? withLargeCommits(given) : given;
  }

  static Ddl.ColumnDefinition column(
      String family, String name, DataType type, Object defaultValue) {
    return new Ddl.ColumnDefinition(new Ddl.ColumnName(family, name), type, false, defaultValue);
  }

  /** A table of K BIGINT PRIMARY KEY, A.N BIGINT and B.S VARCHAR. */
  static TableSchema createSimple(Store store, TableName name, Retention retention) {
    return createSimple(store, name, new TableOptions(0, "0", true, retention));
  }

  static TableSchema createSimple(Store store, TableName name, TableOptions options) {
    store.define(
        new Ddl.CreateTable(
            name,
            false,
            List.of(
                column("", "K", DataType.BIGINT, null),
                column("A", "N", DataType.BIGINT, null),
                column("B", "S", DataType.VARCHAR, null)),
            List.of(new Ddl.KeyDefinition("K", false)),
            options,
            List.of()),
        Commit.CLOCK);
    return store.table(name, ReadView.UNBOUNDED).orElseThrow();
  }

  static Write write(
      TableSchema table,
      Write.Kind kind,
      List<Column> columns,
      List<List<Object>> rows,
      Snapshot readAt) {
    BatchBuilder batch = new BatchBuilder(columns.stream().map(Column::type).toList(), rows.size());
    for (List<Object> row : rows) {
      for (int i = 0; i < columns.size(); i++) {
        batch.column(i).appendValue(columns.get(i).type(), row.get(i));
      }
      batch.endRow();
    }
    return new Write(
        table.id(),
        table.version(),
        kind,
        columns.stream().map(Column::id).toList(),
        batch.batch(),
        readAt);
  }

  /** Sets the table's first columns, as many as the rows have, and returns the timestamp. */
  static long upsert(Store store, TableSchema table, List<List<Object>> rows) {
    List<Column> columns = table.columns().subList(0, rows.get(0).size());
    return store.commit(
        new Commit(List.of(write(table, Write.Kind.UPSERT, columns, rows, null)), Commit.CLOCK));
  }

  static List<List<Object>> readAll(Store store, TableSchema table, long before) {
    return read(
        store,
        new Plan.Scan(table, table.columns(), null, Plan.Direction.FORWARD),
        new ReadView(null, before));
  }

  static List<List<Object>> read(Store store, Plan plan, ReadView view) {
    return drain(store.prepare(plan).open(new Object[0], view), plan.types());
  }

  static List<List<Object>> drain(Cursor cursor, List<DataType> types) {
    List<List<Object>> rows = new ArrayList<>();
    try (cursor) {
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          List<Object> values = new ArrayList<>();
          for (int column = 0; column < types.size(); column++) {
            values.add(batch.column(column).box(types.get(column), batch.position(row)));
          }
          rows.add(values);
        }
      }
    }
    return rows;
  }

  /** The error that the action fails with, or null if it succeeds. */
  static SqlError errorOf(Runnable action) {
    try {
      action.run();
      return null;
    } catch (BennuException e) {
      return e.error();
    }
  }
}
