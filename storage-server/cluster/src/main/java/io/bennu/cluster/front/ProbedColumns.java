package io.bennu.cluster.front;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.exec.index.IndexEntries;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the checks of a commit may ask about the rows that it writes.
 *
 * @param state as for a {@link SharedRows.Read}: null if they may ask about the past
 */
record ProbedColumns(
    Definition definition,
    List<Index> indexes,
    boolean hasTenantIndexes,
    boolean hasCompanions,
    @Nullable List<Column> state) {
  static ProbedColumns of(Table table) {
    Definition definition = table.definition();
    List<Index> indexes = table.indexes();
    boolean hasTenantIndexes = table.hasTenantIndexes();
    boolean hasCompanions = !table.companions().isEmpty();
    boolean pastMatters = definition.current().options().raw()
        || definition.lifetimes().areSet()
        || definition.owner() != null
        || hasCompanions;
    List<Column> state = definition.isStorage() || hasTenantIndexes
        ? definition.current().columns()
        : watched(definition, indexes);
    return new ProbedColumns(
        definition, indexes, hasTenantIndexes, hasCompanions, pastMatters ? null : state);
  }

  /** Those that an index or a constraint reads. */
  private static List<Column> watched(Definition definition, List<Index> indexes) {
    BitSet ids = new BitSet();
    indexes.forEach(index -> ids.or(new IndexEntries(index).columnIds()));
    definition.current().checks().forEach(check -> check.condition().columnIds().forEach(ids::set));
    definition.required().forEach(column -> ids.set(column.id()));
    return Lists.filter(definition.current().columns(), column -> ids.get(column.id()));
  }

  @SuppressWarnings("ReferenceEquality") // A table keeps one instance until it changes.
  boolean stillFit(Table table) {
    return definition == table.definition()
        && indexes == table.indexes()
        && hasTenantIndexes == table.hasTenantIndexes()
        && hasCompanions != table.companions().isEmpty();
  }
}
