package io.bennu.engine.check;

import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.engine.shared.Cluster;
import io.bennu.exec.constraint.RowRule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds one snapshot of a table against its constraints and its indexes. */
final class RowCheck {
  private final Findings findings;
  private final boolean dropped;
  private final FixedRows rows;
  private final List<FixedRows> companions = new ArrayList<>();
  private final Map<Index, FixedRows> storages = new LinkedHashMap<>();

  /** Needs a lock, so that no large commit or DDL parts a table from its indexes. */
  private RowCheck(EngineParts engine, Table table, Readers.Pins pins, Findings findings) {

    Readers.Pin snapshot = pins.pinTablets(null);
    this.findings = findings;
    this.dropped = table.definition().drop() != null;
    this.rows = new FixedRows(table, snapshot, findings);
    table
        .companions()
        .values()
        .forEach(each -> companions.add(new FixedRows(each, snapshot, findings)));
    for (Index index : table.allIndexes().toList()) {
      if (!dropped
          && (index.state() == Index.State.ACTIVE || index.state() == Index.State.UNUSABLE)) {
        storages.put(index, new FixedRows(engine.catalog().get(index.id()), snapshot, findings));
      }
    }
  }

  /** @param damaged the ids of the indexes that cannot be read */
  static void run(
      EngineParts engine,
      @Nullable Cluster cluster,
      Table table,
      Set<Long> damaged,
      Findings findings) {
    Readers.Pins pins = engine.readers().newSession();
    try {
      RowCheck check =
          atRest(engine, cluster, findings, () -> new RowCheck(engine, table, pins, findings));
      if (!check.dropped && (cluster == null || check.decodesAll(damaged))) {
        check.checkConstraints();
        check.storages.keySet().removeIf(index -> damaged.contains(index.id()));
        check.storages.forEach(check::checkIndex);
      }
    } finally {
      pins.close();
    }
  }

  private static RowCheck atRest(
      EngineParts engine, @Nullable Cluster cluster, Findings findings, Supplier<RowCheck> start) {
    if (cluster == null) {
      return engine.timeline().locked(() -> {
        engine.timeline().settle(Long.MAX_VALUE);
        return start.get();
      });
    }
    Runnable unlock = cluster.lockCatalog(findings::isCancelled);
    try {
      return start.get();
    } finally {
      unlock.run();
    }
  }

  /** Stands in for a check of files. Returns whether the table's own rows can be read. */
  private boolean decodesAll(Set<Long> damaged) {
    String name = "Table " + rows.definition().current().name();
    companions.forEach(
        cells -> findings.attempt(name + ", its dynamic cells", cells::decodeFetched));
    storages.forEach((index, entries) -> {
      if (!findings.attempt(nameOf(index), entries::decodeFetched)) {
        damaged.add(index.id());
      }
    });
    return findings.attempt(name, rows::decodeFetched);
  }

  private String nameOf(Index index) {
    return "Index " + index.name() + " of " + rows.definition().current().name()
        + (index.tenant().isEmpty() ? "" : ", of tenant " + index.tenant());
  }

  private void checkConstraints() {
    TableSchema schema = rows.definition().current();
    List<RowRule> rules = new ArrayList<>();
    schema.checks().forEach(check -> rules.add(RowRule.of(schema, check)));
    rows.definition().required().forEach(column -> rules.add(RowRule.notNull(schema, column)));
    BitSet columnIds = new BitSet();
    rules.forEach(rule -> columnIds.or(rule.columnIds()));
    String name = "Table " + schema.name();
    findings.tables++;
    rows.read(KeyRange.ALL, columnIds, batch -> {
      findings.rows += batch.rowCount();
      rules.removeIf(rule -> !findings.attempt(name, () -> rule.require(batch)));
    });
  }

  private void checkIndex(Index index, FixedRows storage) {
    TableSchema schema = rows.definition().current();
    KeyRange keys =
        index.tenant().isEmpty() ? KeyRange.ALL : Tenants.keysOf(schema, index.tenant());
    String name = nameOf(index);

    findings.indexes++;
    findings.attempt(
        name,
        () -> new IndexComparison(index, rows, keys, storage)
            .differences()
            .forEach(difference -> findings.add(name, difference)));
  }
}
