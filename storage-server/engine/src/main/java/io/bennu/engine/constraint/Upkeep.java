package io.bennu.engine.constraint;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.TableSchema;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.CommitClock;
import io.bennu.engine.tablet.KeyedWrite;
import io.bennu.exec.constraint.CurrentRows;
import io.bennu.exec.constraint.RowRule;
import io.bennu.exec.constraint.WrittenRows;
import io.bennu.exec.index.EntryChanges;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Holds a commit against its tables' constraints, and works out what it does to their indexes. It
 * changes no row, so a commit that is refused leaves no trace. Every method needs the commit lock,
 * unless nobody else uses the instance or writes to the table.
 */
public final class Upkeep {
  /**
   * The rules that a table's next version will add, and that writes must keep already.
   *
   * @param current the definition that it follows; once that is replaced, it has no more effect
   */
  public record Proposal(Definition current, TableSchema next, List<RowRule> rules) {}

  private final Catalog catalog;
  private final Map<Table, KeptIndex> byStorage = new WeakHashMap<>();
  private final Map<Definition, List<RowRule>> checks = new WeakHashMap<>();
  private final List<Proposal> proposals = new ArrayList<>();

  public Upkeep(Catalog catalog) {
    this.catalog = catalog;
  }

  public void propose(Proposal proposal) {
    proposals.add(proposal);
  }

  public void withdraw(Proposal proposal) {
    proposals.remove(proposal);
  }

  public KeptIndex kept(Index index) {
    return byStorage.computeIfAbsent(catalog.get(index.id()), storage -> new KeptIndex(index));
  }

  /** Whether {@link #judge} may have anything to do for the table. */
  public boolean watches(Table table, Stamp stamp) {
    return isIndexed(table)
        || !table.definition().current().checks().isEmpty()
        || !proposals.isEmpty()
        || isInThePast(table.definition(), stamp);
  }

  private static boolean isInThePast(Definition definition, Stamp stamp) {
    return stamp.backdated()
        || (definition.lifetimes().rowsLapse()
            && stamp.timestamp() < CommitClock.millisOf(stamp.commit()));
  }

  private static boolean isIndexed(Table table) {
    return !table.indexes().isEmpty() || table.hasTenantIndexes();
  }

  /**
   * Refuses a commit that would violate a constraint of one table.
   *
   * @param writes all of the commit's upserts, inserts and deletes in the table, in order
   * @param entries is given the writes to the table's indexes, in order, each with its storage
   */
  public void judge(
      Table table, List<KeyedWrite> writes, Stamp stamp, BiConsumer<Table, KeyedWrite> entries) {
    follow(table, writes, stamp, changes -> {
      EntryWrites entryWrites =
          new EntryWrites(changes, catalog.get(changes.index().id()));
      entryWrites.requireUnique(table, CommitClock.millisOf(stamp.commit()));
      entryWrites.forEach(entries);
    });
  }

  /** Likewise, but leaves it to the caller to judge unique indexes. */
  public void follow(
      Table table, List<KeyedWrite> writes, Stamp given, Consumer<EntryChanges> entries) {
    Stamp stamp = table.isRowTimestamped() ? CommitClock.stampOf(given.commit()) : given;
    Definition definition = table.definition();
    CurrentRows.Finder stored =
        (keys, from, count) -> new NewestRows(table, keys, from, count, stamp);
    List<RowRule> rules = rulesOf(definition, stamp);
    if (isIndexed(table) || !rules.isEmpty()) {
      TableIndexes indexes = new TableIndexes(table, this);
      new WrittenRows(writes, definition::anyColumn, definition.current().nextColumnId())
          .forEachChange(stored, rows -> {
            rules.forEach(rule -> rule.require(rows));
            indexes.follow(rows);
          });
      indexes.forEach(entries);
    }
    for (Proposal proposal : proposals) {
      if (proposal.current.equals(definition)) {
        TableSchema next = proposal.next;
        new WrittenRows(writes, id -> next.column(id).orElseThrow(), next.nextColumnId())
            .forEachChange(stored, rows -> proposal.rules.forEach(rule -> rule.require(rows)));
      }
    }
  }

  private List<RowRule> rulesOf(Definition definition, Stamp stamp) {
    TableSchema schema = definition.current();
    List<RowRule> declared = schema.checks().isEmpty()
        ? List.of()
        : checks.computeIfAbsent(
            definition,
            unseen ->
                schema.checks().stream().map(check -> RowRule.of(schema, check)).toList());
    if (!isInThePast(definition, stamp)) {
      return declared;
    }
    // A delete that is dated between two upserts takes away the cells that only the first one set.
    List<Column> required = definition.required();
    return Stream.concat(
            declared.stream(), required.stream().map(column -> RowRule.notNull(schema, column)))
        .toList();
  }
}
