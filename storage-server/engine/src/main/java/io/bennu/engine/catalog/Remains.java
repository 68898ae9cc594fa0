package io.bennu.engine.catalog;

import io.bennu.api.catalog.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Picks the purged tables that the catalog can forget. It keeps the one that a table with rows
 * replaced, at which every read of an earlier time then arrives, and is refused.
 */
final class Remains {
  private final Map<Long, Table> tables;
  private final Set<Table> loose = new HashSet<>();

  /** The tables that must stay for as long as the key does. */
  private final Map<Table, List<Table>> held = new HashMap<>();

  private Remains(Map<Long, Table> tables) {
    this.tables = tables;
  }

  /** @param newest gives the newest table of an origin */
  static Collection<Table> forgettable(
      Map<Long, Table> tables, LongFunction<@Nullable Table> newest) {
    return new Remains(tables).pick(newest);
  }

  private Collection<Table> pick(LongFunction<@Nullable Table> newest) {
    Map<TableName, Long> firstRevivable = new HashMap<>();
    for (Table table : tables.values()) {
      Definition.Drop drop = table.definition().drop();
      if (table.isPurged()) {
        loose.add(table);
      } else if (drop != null && table.definition().isNamed()) {
        firstRevivable.merge(table.name(), drop.commit(), Math::min);
      }
    }
    // FLASHBACK would take an earlier table of the name for the last one dropped.
    loose.removeIf(table -> table.definition().isNamed()
        && firstRevivable.getOrDefault(table.name(), Long.MAX_VALUE) < TableNames.lastSeen(table));
    for (Table table : tables.values()) {
      for (Table companion : table.companions().values()) {
        hold(table, companion);
        hold(companion, table);
      }
      if (table.definition().isNamed()) {
        hold(table, newest.apply(table.definition().current().originId()));
        for (Definition.Version start : table.definition().starts()) {
          Table replaced = tables.get(start.replaces());
          hold(replaced, table);
          if (!table.isPurged()) {
            hold(table, replaced);
          }
        }
      }
    }
    Deque<Table> staying = new ArrayDeque<>(held.keySet());
    while (!staying.isEmpty()) {
      Table table = staying.pop();
      if (!loose.contains(table)) {
        held.getOrDefault(table, List.of()).stream().filter(loose::remove).forEach(staying::push);
      }
    }
    return loose;
  }

  private void hold(@Nullable Table holder, @Nullable Table table) {
    if (holder != null && table != null && loose.contains(table)) {
      held.computeIfAbsent(holder, any -> new ArrayList<>()).add(table);
    }
  }
}
