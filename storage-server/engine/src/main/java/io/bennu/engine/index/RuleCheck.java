package io.bennu.engine.index;

import io.bennu.api.catalog.TableSchema;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.constraint.Upkeep;
import io.bennu.exec.constraint.RowRule;
import java.util.BitSet;
import java.util.List;

/** Holds a table's rows to the CHECK and NOT NULL constraints that its next version adds. */
public final class RuleCheck {
  private final Table table;
  private final Upkeep.Proposal proposal;
  private final RowWalk rows;
  private final Scratch scratch;

  public RuleCheck(Table table, TableSchema next, List<RowRule> rules, Scratch scratch) {
    BitSet columnIds = new BitSet();
    rules.forEach(rule -> columnIds.or(rule.columnIds()));
    this.table = table;
    this.proposal = new Upkeep.Proposal(table.definition(), next, rules);
    this.rows = new RowWalk(table, next, columnIds);
    this.scratch = scratch;
  }

  Table table() {
    return table;
  }

  Upkeep.Proposal proposal() {
    return proposal;
  }

  void requireOfAll(Readers.Pin snapshot) {
    require(new KeySelection.Ranges(List.of(KeyRange.ALL), null), snapshot);
  }

  void require(KeySelection keys, Readers.Pin snapshot) {
    rows.read(keys, snapshot, batch -> {
      scratch.requireGoingOn();
      proposal.rules().forEach(rule -> rule.require(batch));
    });
  }
}
