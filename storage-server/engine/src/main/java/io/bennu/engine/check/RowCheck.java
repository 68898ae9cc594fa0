package io.bennu.engine.check;

import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.Tenants;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.compaction.EngineParts;
import io.bennu.exec.constraint.RowRule;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds one snapshot of a table against its constraints and its indexes. */
final class RowCheck {
  private final Findings findings;
  private final boolean dropped;
  private final FixedRows rows;
  private final Map<Index, FixedRows> storages = new LinkedHashMap<>();

  /** Needs the commit lock, so that no large commit or DDL parts a table from its indexes. */
  private RowCheck(EngineParts engine, Table table, Readers.Pins pins, Findings findings) {
    engine.timeline().settle(Long.MAX_VALUE);
    Readers.Pin snapshot = pins.pinTablets(null);
    this.findings = findings;
    this.dropped = table.definition().drop() != null;
    this.rows = new FixedRows(table, snapshot, findings);
    for (Index index : table.allIndexes().toList()) {
      if (!dropped
          && (index.state() == Index.State.ACTIVE || index.state() == Index.State.UNUSABLE)) {
        storages.put(index, new FixedRows(engine.catalog().get(index.id()), snapshot, findings));
      }
    }
  }

  /** @param damaged the ids of the indexes that cannot be read */
  static void run(EngineParts engine, Table table, Set<Long> damaged, Findings findings) {
    Readers.Pins pins = engine.readers().newSession();
    try {
      RowCheck check = engine.timeline().locked(() -> new RowCheck(engine, table, pins, findings));
      if (!check.dropped) {
        check.checkConstraints();
        check.storages.keySet().removeIf(index -> damaged.contains(index.id()));
        check.storages.forEach(check::checkIndex);
      }
    } finally {
      pins.close();
    }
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
    String name = "Index " + index.name() + " of " + schema.name()
        + (index.tenant().isEmpty() ? "" : ", of tenant " + index.tenant());
    findings.indexes++;
    findings.attempt(
        name,
        () -> new IndexComparison(index, rows, keys, storage)
            .differences()
            .forEach(difference -> findings.add(name, difference)));
  }
}
