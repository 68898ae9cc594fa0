package io.bennu.jdbc.session;

import static io.bennu.exec.expr.Exprs.cast;
import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.jdbc.buffer.OwnEntries;
import io.bennu.jdbc.buffer.OwnWrites;
import io.bennu.jdbc.buffer.RowLayout;
import io.bennu.planner.expr.Exprs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays a transaction's writes to a table over one of that table's indexes. */
final class IndexFollower implements OwnEntries.Source {
  private final Index index;
  private final RowLayout columns;
  private final List<Integer> rowKey;
  private final KeyLookup lookup;
  private final KeyLookup storedEntries;
  private final DriverPlan entries;

  IndexFollower(TableSchema table, Index index, Environment environment) {
    this.index = index;
    List<Column> key = table.key().stream().map(KeyPart::column).toList();
    List<Integer> ids = Stream.concat(key.stream().map(Column::id), index.columnIds())
        .distinct()
        .toList();
    List<Column> read = ids.stream().map(id -> table.column(id).orElseThrow()).toList();
    columns = new RowLayout(table, read, List.of(), List.of());
    lookup = new KeyLookup(columns, read, environment::runner);
    List<Column> storage = index.storage().columns();
    storedEntries = new KeyLookup(
        new RowLayout(index.storage(), storage, List.of(), List.of()),
        storage,
        environment::runner);
    List<Expr> stored = index.expressions().stream()
        .map(expression -> Exprs.renumber(expression.expr(), ids::indexOf))
        .toList();
    List<Integer> copied = stored.stream()
        .map(value -> value instanceof Expr.Field field ? field.index() : -1)
        .toList();
    rowKey = IntStream.range(0, key.size()).mapToObj(copied::indexOf).toList();
    Plan rows = new Plan.Scan(table, read, null, Plan.Direction.ANY);
    RowExpression filter = index.filter();
    if (filter != null) {
      rows = new Plan.Filter(rows, Exprs.renumber(filter.expr(), ids::indexOf));
    }
    List<Expr> values = IntStream.range(0, stored.size())
        .mapToObj(i -> cast(stored.get(i), storage.get(i).type()))
        .toList();
    entries = new DriverPlan(new Plan.Project(rows, values), Plan.Scan.class::isInstance);
  }

  /**
   * Whether the user may read the table's columns that the entries are made of. They may have been
   * shown the index, or the table, by a grant on a view.
   */
  static boolean canFollow(TableSchema table, Index index, Dependencies planned) {
    return !planned.isRestricted()
        || (index.viewId() == Index.NO_VIEW
            && index.columnIds().allMatch(id -> table.column(id).isPresent()));
  }

  /** The reading with the index's uncommitted entries; null if the index cannot hold them. */
  @Nullable
  Reading follow(Reading reading) {
    OwnWrites own = requireNonNull(reading.own());
    OwnWrites.Layer table = own.find(columns.table().id());
    if (table == null) {
      return reading;
    }
    OwnWrites.Layer layer = table
        .writes()
        .entries(
            table,
            requireNonNull(reading.view().snapshot()),
            this,
            (keys, out) -> lookup.find(keys, reading, out));
    return layer == null ? null : reading.over(own.with(layer));
  }

  /**
   * Whether one of these rows, as the transaction now has them, shares its entry's key with another
   * of them or with a row that the transaction has not written.
   */
  boolean collides(List<Write> writes, Reading reading) {
    OwnWrites.Layer table =
        requireNonNull(requireNonNull(reading.own()).find(columns.table().id()));
    BatchBuilder made = newEntries();
    for (Write write : writes) {
      lookup.find(write.rows(), reading, rows -> entries(rows, made::append));
    }
    BatchBuilder found = newEntries();
    storedEntries.find(made.batch(), reading.over(null), found::append);
    Batch holders = rowKeys(found.batch());
    if (IntStream.range(0, holders.size()).anyMatch(row -> !table.holds(holders, row))) {
      return true;
    }
    Batch own = made.batch();
    Batch owners = rowKeys(own);
    KeyCodec codec = new KeyCodec(index.storage());
    Map<Key, Key> rowOfEntry = new HashMap<>();
    for (int row = 0; row < own.size(); row++) {
      ByteWriter entry = new ByteWriter(32);
      codec.encode(own, row, entry);
      Key owner = table.writes().key(owners, row);
      if (!rowOfEntry
          .computeIfAbsent(Key.wrap(entry.toArray()), unused -> owner)
          .equals(owner)) {
        return true;
      }
    }
    return false;
  }

  private BatchBuilder newEntries() {
    return new BatchBuilder(index.storage().columns().stream().map(Column::type).toList(), 1);
  }

  private Batch rowKeys(Batch ofEntries) {
    return OwnEntries.rowKeys(ofEntries, rowKey);
  }

  @Override
  public Index index() {
    return index;
  }

  @Override
  public RowLayout columns() {
    return columns;
  }

  @Override
  public List<Integer> rowKey() {
    return rowKey;
  }

  @Override
  public boolean entries(Batch rows, Consumer<Batch> out) {
    Cursor input = HeldRows.cursor(List.of(rows));
    try (Cursor made = entries.open(new Object[0], unused -> input, () -> false)) {
      for (Batch batch = made.next(); batch != null; batch = made.next()) {
        out.accept(batch);
      }
      return true;
    } catch (BennuException leftToCommit) {
      return false;
    }
  }
}
