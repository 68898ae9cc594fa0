package io.bennu.planner.bind;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Plan;
import io.bennu.parser.StatementParser;
import io.bennu.planner.calcite.CalciteTypes;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlIdentifier;

/** The tables and lists of VALUES in one query, under the names that Calcite knows them by. */
final class Sources {
  private final String defaultSchema;
  private final Function<TableName, Optional<TableSchema>> catalog;
  private final Map<TableName, Source> tables = new LinkedHashMap<>();
  private final Map<String, Plan> plans = new HashMap<>();
  private final Map<String, RelDataType> rowTypes = new HashMap<>();

  Sources(String defaultSchema, Function<TableName, Optional<TableSchema>> catalog) {
    this.defaultSchema = defaultSchema;
    this.catalog = catalog;
  }

  Source table(SqlIdentifier written) {
    return tables.computeIfAbsent(
        StatementParser.tableName(written, defaultSchema),
        name -> new Source(catalog.apply(name).orElseThrow(() -> SchemaRules.unknownTable(name))));
  }

  /** Returns the name under which Calcite finds the table. */
  String register(Source source) {
    TableSchema table = source.table();
    RelDataTypeFactory.Builder fields = CalciteTypes.FACTORY.builder();
    for (Column column : table.columns()) {
      fields.add(source.fieldName(column), CalciteTypes.value(column.nullable()));
    }
    return register(new Plan.Scan(table, table.columns(), null, Plan.Direction.FORWARD), fields);
  }

  String register(Plan.Rows rows) {
    RelDataTypeFactory.Builder fields = CalciteTypes.FACTORY.builder();
    for (int i = 1; i <= rows.types().size(); i++) {
      fields.add("COLUMN" + i, CalciteTypes.value(true));
    }
    return register(rows, fields);
  }

  private String register(Plan plan, RelDataTypeFactory.Builder fields) {
    String name = "\0" + plans.size(); // No WITH query has such a name.
    plans.put(name, plan);
    rowTypes.put(name, fields.build());
    return name;
  }

  Plan plan(String name) {
    return Objects.requireNonNull(plans.get(name));
  }

  Map<String, RelDataType> rowTypes() {
    return rowTypes;
  }

  List<TableName> tableNames() {
    return List.copyOf(tables.keySet());
  }
}
