package io.bennu.jdbc.session;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.planner.PlanningContext;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Answers the planner's questions, and remembers the answers that a plan rests on. */
final class Dependencies {
  /** A join is planned again when one of its tables has grown or shrunk this many times. */
  private static final int GROWTH = 4;

  private static final int SMALL_TABLE_ROWS = 1000;

  private record Lookup(TableName name, boolean today) {
    Optional<TableSchema> ask(Store store, long before) {
      return store.table(name, today ? ReadView.UNBOUNDED : before);
    }
  }

  /** What identifies a table's definition. */
  record Version(long tableId, int version) {
    static final Version ABSENT = new Version(-1, 0);

    static Version of(TableSchema table) {
      return new Version(table.id(), table.version());
    }
  }

  private final Map<Lookup, Optional<TableSchema>> tables = new LinkedHashMap<>();
  private final Map<Long, Long> rowEstimates = new HashMap<>();

  PlanningContext recording(Store store, SessionOptions options, String schema) {
    return new PlanningContext() {
      @Override
      public String defaultSchema() {
        return schema;
      }

      @Override
      public boolean phoenixMode() {
        return options.phoenixMode();
      }

      @Override
      public Optional<TableSchema> tableToRead(TableName name) {
        return find(new Lookup(name, !options.hasScn()));
      }

      @Override
      public Optional<TableSchema> tableToWrite(TableName name) {
        return find(new Lookup(name, true));
      }

      private Optional<TableSchema> find(Lookup lookup) {
        return tables.computeIfAbsent(lookup, unused -> lookup.ask(store, options.before()));
      }

      @Override
      public long estimateRows(TableSchema table) {
        return rowEstimates.computeIfAbsent(table.id(), store::estimateRows);
      }
    };
  }

  boolean names(TableName name) {
    return tables.keySet().stream().anyMatch(lookup -> lookup.name.equals(name));
  }

  /** The versions that the plan was made for. */
  List<Version> planned() {
    return tables.values().stream().map(Dependencies::version).toList();
  }

  /** The versions that the same questions find now. */
  List<Version> current(Store store, long before) {
    return tables.keySet().stream()
        .map(lookup -> version(lookup.ask(store, before)))
        .toList();
  }

  private static Version version(Optional<TableSchema> table) {
    return table.map(Version::of).orElse(Version.ABSENT);
  }

  boolean estimatesHold(Store store) {
    return rowEstimates.entrySet().stream().allMatch(planned -> {
      long then = Math.max(SMALL_TABLE_ROWS, planned.getValue());
      long now = Math.max(SMALL_TABLE_ROWS, store.estimateRows(planned.getKey()));
      return now < then * GROWTH && then < now * GROWTH;
    });
  }
}
