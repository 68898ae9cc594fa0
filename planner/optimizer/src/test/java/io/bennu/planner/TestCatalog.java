package io.bennu.planner;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tables without rows, for planning against. */
final class TestCatalog extends EmptyCatalog {
  /** The tables whose statistics were asked for. */
  final Set<String> sized = new HashSet<>();

  private final Map<TableName, TableSchema> tables = new HashMap<>();
  private final Map<TableName, Long> sizes = new HashMap<>();
  private final boolean phoenixMode;

  TestCatalog(boolean phoenixMode) {
    this.phoenixMode = phoenixMode;
  }

  TestCatalog with(String createTable, long rows) {
    Ddl.CreateTable ddl =
        (Ddl.CreateTable) ((PlannedStatement.Define) plan(createTable)).ddl().get(0);
    tables.put(ddl.table(), SchemaRules.create(ddl, tables.size() + 1, 0));
    sizes.put(ddl.table(), rows);
    return this;
  }

  PlannedStatement plan(String sql) {
    return Planner.plan(sql, this);
  }

  PlannedStatement.Query query(String sql) {
    return (PlannedStatement.Query) plan(sql);
  }

  @Override
  public boolean phoenixMode() {
    return phoenixMode;
  }

  @Override
  public Optional<TableSchema> tableToRead(TableName name) {
    return Optional.ofNullable(tables.get(name));
  }

  @Override
  public TableStatistics statistics(TableSchema table) {
    sized.add(table.name().toString());
    return new TableStatistics(sizes.get(table.name()), Map.of());
  }
}
