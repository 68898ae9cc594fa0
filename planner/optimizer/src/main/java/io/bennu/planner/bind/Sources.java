package io.bennu.planner.bind;

import io.bennu.planner.PlanningContext;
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
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlIdentifier;

/** All that stands in a FROM of one statement, as the tables that Calcite is shown. */
final class Sources {
  private final PlanningContext context;
  private final Function<TableName, Optional<TableSchema>> catalog;
  private final Map<TableName, Source> tables = new LinkedHashMap<>();
  private final Map<String, Supplier<Plan>> plans = new HashMap<>();
  private final Map<String, RelDataType> rowTypes = new HashMap<>();

  Sources(PlanningContext context, Function<TableName, Optional<TableSchema>> catalog) {
    this.context = context;
    this.catalog = catalog;
  }

  Source table(SqlIdentifier written) {
    return tables.computeIfAbsent(
        StatementParser.tableName(written, context.defaultSchema()),
        name -> new Source(catalog.apply(name).orElseThrow(() -> SchemaRules.unknownTable(name))));
  }

  /** Returns the name under which Calcite finds the rows. */
  String register(List<String> fieldNames, Supplier<Plan> plan) {
    String name = "subquery " + (plans.size() + 1);
    plans.put(name, plan);
    rowTypes.put(name, CalciteTypes.row(fieldNames));
    return name;
  }

  Plan plan(String name) {
    return Objects.requireNonNull(plans.get(name)).get();
  }

  Map<String, RelDataType> rowTypes() {
    return rowTypes;
  }

  List<TableName> tableNames() {
    return List.copyOf(tables.keySet());
  }
}
