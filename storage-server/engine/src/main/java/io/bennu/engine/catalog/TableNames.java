package io.bennu.engine.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.NameIndex;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.ddl.Belongings;
import io.bennu.api.ddl.CatalogState;
import io.bennu.api.ddl.DroppedTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds tables by the names that they have and had. Storages of indexes are not among them. */
final class TableNames {
  /** Each table that has ever had the name, the latest to get it first. */
  private final NameIndex<Deque<Table>> byName = new NameIndex<>();

  /** The table of each origin that exists, or else was the last to. */
  private final Map<Long, Table> byOrigin = new HashMap<>();

  /** Call for each table in the order of ids. A further call takes in what has changed since. */
  void add(Table table) {
    byOrigin.merge(
        table.definition().current().originId(),
        table,
        BinaryOperator.maxBy(Comparator.comparingLong(TableNames::lastSeen)));
    table.definition().versions().stream()
        .map(version -> version.schema().name())
        .distinct()
        .map(this::holders)
        .filter(holders -> !holders.contains(table))
        .forEach(holders -> holders.addFirst(table));
  }

  static long lastSeen(Table table) {
    Definition.Drop drop = table.definition().drop();
    return drop == null ? Long.MAX_VALUE : drop.commit();
  }

  /** Call when a table has got another version, which may have renamed it or brought it back. */
  void redefine(Table table) {
    byOrigin.put(table.definition().current().originId(), table);
    Deque<Table> holders = holders(table.name());
    if (!holders.contains(table)) {
      holders.addFirst(table);
    }
  }

  void remove(Table table) {
    byOrigin.remove(table.definition().current().originId(), table);
    for (Definition.Version version : table.definition().versions()) {
      Deque<Table> holders = known(version.schema().name());
      if (holders.removeLastOccurrence(table) && holders.isEmpty()) {
        byName.remove(version.schema().name());
      }
    }
  }

  private Deque<Table> holders(TableName name) {
    Deque<Table> holders = known(name);
    byName.put(name, holders);
    return holders;
  }

  private Deque<Table> known(TableName name) {
    return requireNonNullElseGet(byName.get(name), () -> new ArrayDeque<>(1));
  }

  /** Of the tables that have or had a name that matches. */
  Stream<Long> origins(NameSearch search) {
    Stream.Builder<Long> origins = Stream.builder();
    for (Deque<Table> holders : byName.values(search)) {
      holders.forEach(table -> origins.add(table.definition().current().originId()));
    }
    return origins.build();
  }

  @Nullable
  Table newest(long originId) {
    return byOrigin.get(originId);
  }

  /** The table that had the name at that time; failing that, the one that has it today. */
  Optional<Table> find(TableName name, long before) {
    return find(name, known(name), before);
  }

  private static Optional<Table> find(TableName name, Deque<Table> holders, long before) {
    Table today = null;
    for (Table table : holders) {
      Definition definition = table.definition();
      if (table.isForeign() ? definition.drop() == null : definition.isNamedAt(name, before)) {
        return Optional.of(table);
      }
      if (definition.drop() == null && table.name().equals(name)) {
        today = table;
      }
    }
    return Optional.ofNullable(today)
        .map(table -> table.atTime(before))
        .filter(table -> !table.definition().isDroppedAt(before));
  }

  /** The newest schema dated below the bound that had the name. */
  Optional<TableSchema> lastNamed(TableName name, long before) {
    return known(name).stream()
        .flatMap(table -> table.definition().versions().stream())
        .map(Definition.Version::schema)
        .filter(schema -> schema.name().equals(name) && schema.timestamp() < before)
        .max(Comparator.comparingLong(TableSchema::timestamp));
  }

  /** As {@link CatalogState#lastDropped}, among these tables. */
  Optional<DroppedTable> lastDropped(TableName name, Collection<Table> tables) {
    long origin = find(name, ReadView.UNBOUNDED)
        .map(table -> table.definition().current().originId())
        .orElse(0L);
    return tables.stream()
        .filter(
            table -> table.name().equals(name) || table.definition().current().originId() == origin)
        .filter(table -> belongings(table) != null)
        .max(Comparator.comparingLong(TableNames::lastSeen))
        .map(table -> new DroppedTable(
            table.definition().current(),
            table.equals(newest(table.definition().current().originId())),
            requireNonNull(belongings(table))));
  }

  private static @Nullable Belongings belongings(Table table) {
    Definition.Drop drop = table.definition().drop();
    return drop == null ? null : drop.belongings();
  }

  /** The schemas that a read with this bound sees under their own names, ordered by name. */
  List<TableSchema> schemas(long before, NameSearch search) {
    List<TableSchema> schemas = new ArrayList<>();
    byName
        .find(search)
        .forEach((name, holders) -> find(name, holders, before)
            .map(table -> table.definition().asOf(before))
            .filter(schema -> schema.name().equals(name))
            .ifPresent(schemas::add));
    return schemas;
  }
}
