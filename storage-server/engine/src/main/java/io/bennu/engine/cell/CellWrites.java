package io.bennu.engine.cell;

import io.bennu.api.Commit;
import io.bennu.api.Write;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.cell.DynamicWrite;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.cell.MutationRules;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.cell.StoredCells;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.Batch;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Completion;
import io.bennu.engine.commit.TableWrite;
import io.bennu.engine.tablet.KeyedWrite;
import io.bennu.engine.tablet.LaterWrites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One commit that has dynamic cells, or writes to a raw table. What does not depend on earlier
 * commits is worked out before the commit lock is taken.
 */
public final class CellWrites implements Completion {
  /** Gives a table's companion for a family, and makes it if need be. */
  public interface Companions {
    Table obtain(Table owner, String family);
  }

  /** @param keys its rows' keys, as a write that only locks them */
  private record RawWrite(TableWrite keys, Write.Kind kind, List<RowMutation> rows) {}

  private final Companions companions;
  private final boolean dated;
  private final List<TableWrite> writes = new ArrayList<>();
  private final List<RawWrite> rawWrites = new ArrayList<>();
  private final Map<Table, Definition> partedUnder = new HashMap<>();

  /** {@code dated} tells whether the commit has a chosen timestamp. */
  public CellWrites(Companions companions, boolean dated) {
    this.companions = companions;
    this.dated = dated;
  }

  public static boolean hasCells(Table table, Write write) {
    return !write.dynamic().isEmpty() || table.definition().current().options().raw();
  }

  /** Adds the commit's next write. {@code prepare} checks one of declared columns only. */
  public void add(Table table, Write write, Function<Write, TableWrite> prepare) {
    if (!hasCells(table, write)) {
      writes.add(prepare.apply(write));
      return;
    }
    TableSchema schema = partedUnder.computeIfAbsent(table, Table::definition).current();
    DynamicWrite parted = DynamicWrite.of(schema, write);
    TableWrite own = prepare.apply(parted.declared());
    if (schema.options().raw()) {
      addRaw(own, parted.mutations());
      return;
    }
    writes.add(own);
    Map<String, List<DynamicWrite.Cell>> families = new LinkedHashMap<>(4);
    for (DynamicWrite.Cell cell : parted.cells()) {
      families.computeIfAbsent(cell.column().family(), any -> new ArrayList<>()).add(cell);
    }
    families.forEach((family, cells) ->
        addCells(new Companion(companions.obtain(table, family)), own.rows(), cells));
  }

  private void addCells(Companion companion, KeyedWrite owners, List<DynamicWrite.Cell> cells) {
    Batch rows = owners.rows();
    CompanionRows puts =
        new CompanionRows(companion, Write.Kind.UPSERT, rows.size() * cells.size());
    CompanionRows deletes = new CompanionRows(companion, Write.Kind.DELETE, 1);
    boolean[] overridden =
        cells.stream().anyMatch(cell -> cell.values().nulls() != null) ? overridden(owners) : null;
    long[] types = cells.stream()
        .mapToLong(cell -> StoredCells.numberOf(cell.column().type()))
        .toArray();
    for (int row = 0; row < rows.size(); row++) {
      for (int i = 0; (overridden == null || !overridden[row]) && i < types.length; i++) {
        DynamicWrite.Cell cell = cells.get(i);
        if (cell.values().isNull(row)) {
          deletes.add(rows, row, cell.qualifier(), Commit.CLOCK);
        } else {
          puts.add(rows, row, cell.qualifier(), Commit.CLOCK).value(cell.values(), row, types[i]);
        }
      }
    }
    deletes.addTo(writes);
    puts.addTo(writes);
  }

  /** The rows whose key comes again. Values and deletes part, so their order would be lost. */
  private static boolean[] overridden(KeyedWrite write) {
    boolean[] overridden = new boolean[write.rows().size()];
    Set<Key> later = new HashSet<>();
    for (int row = overridden.length - 1; row >= 0; row--) {
      overridden[row] = !later.add(KeySearch.keyAt(write.keys(), row));
    }
    return overridden;
  }

  private void addRaw(TableWrite own, List<RowMutation> rows) {
    Table table = own.table();
    MutationRules.check(table.definition().current(), rows)
        .forEach(family -> companions.obtain(table, family));
    KeyedWrite keys = own.rows();
    TableWrite lock = new TableWrite(
        table,
        own.checkedFor(),
        new KeyedWrite(table.rowKeys(), Write.Kind.LOCK, keys.columns(), keys.rows()),
        own.readCommit(),
        own.readMillis());
    writes.add(own.readCommit() == TableWrite.BLIND ? RawMutations.noRows(table) : lock);
    rawWrites.add(new RawWrite(lock, keys.kind(), rows));
  }

  /** Those to give to the committer. */
  public List<TableWrite> writes() {
    return writes;
  }

  /** Whether a table was altered after its columns were parted into declared and dynamic ones. */
  public boolean isOutdated() {
    return partedUnder.entrySet().stream()
        .anyMatch(entry -> !entry.getKey().definition().equals(entry.getValue()));
  }

  @Override
  public List<TableWrite> complete(List<TableWrite> given, Stamp stamp) {
    if (isOutdated()) {
      throw given.get(0).table().stale();
    }
    List<TableWrite> all = CompanionUpkeep.complete(given, stamp);
    if (rawWrites.isEmpty()) {
      return all;
    }
    Map<Table, RawEdits> tables = new LinkedHashMap<>();
    for (RawWrite write : rawWrites) {
      requireUnchanged(write.keys);
      apply(
          write,
          tables.computeIfAbsent(write.keys.table(), table -> new RawEdits(table, stamp, dated)));
    }
    List<TableWrite> withRaw = new ArrayList<>(all);
    tables.values().forEach(edits -> edits.addTo(withRaw));
    return withRaw;
  }

  private static void requireUnchanged(TableWrite write) {
    if (write.readCommit() == TableWrite.BLIND) {
      return;
    }
    List<KeyRange> rows =
        KeyPrefixes.union(IntStream.range(0, write.rows().rows().size())
            .mapToObj(row -> KeyPrefixes.range(KeySearch.keyAt(write.rows().keys(), row)))
            .toList());
    for (Table companion : write.table().companions().values()) {
      if (new LaterWrites(companion.tablets(), companion.rowKeys(), write.readCommit())
          .touch(rows)) {
        throw SqlError.CONFLICT.with(
            "A row of %s was changed after this transaction read it. Run the transaction again."
                .formatted(write.table().name()));
      }
    }
  }

  private static void apply(RawWrite write, RawEdits edits) {
    for (int row = 0; row < write.rows.size(); row++) {
      RowMutation mutation = write.rows.get(row);
      if (write.kind == Write.Kind.INSERT && edits.exists(mutation.row())) {
        throw write.keys.table().rowKeys().codec().duplicate(write.keys.rows().rows(), row);
      }
      edits.apply(mutation);
    }
  }
}
