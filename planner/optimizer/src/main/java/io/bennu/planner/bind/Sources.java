package io.bennu.planner.bind;

import io.bennu.api.catalog.TableName;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.schema.Relation;
import io.bennu.planner.schema.Relations;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** All that stands in a FROM of one statement, as the tables that Calcite is shown. */
final class Sources {
  private final Relations relations;
  private final PlanningContext context;
  private final Set<TableName> names = new LinkedHashSet<>();
  private final Map<String, Supplier<Plan>> plans = new HashMap<>();
  private final Map<String, List<String>> fieldNames = new HashMap<>();
  private final Map<Integer, RowLimit> limits = new HashMap<>();
  private final int parameterCount;

  Sources(PlanningContext context, int parameterCount) {
    this.context = context;
    this.parameterCount = parameterCount;
    this.relations = new Relations(context, parameterCount);
  }

  PlanningContext context() {
    return context;
  }

  int parameterCount() {
    return parameterCount;
  }

  Relation relation(SqlIdentifier written) {
    return written instanceof ResolvedName resolved
        ? resolved.relation()
        : relations.toRead(written);
  }

  /** For one use of the table. */
  Source open(FromTable table) {
    names.add(table.relation().name());
    return new Source(table);
  }

  /** Calcite's table gains the fields that the query goes on to ask the source for. */
  String register(Source table, Supplier<Plan> plan) {
    String name = register(table.fieldNames(), plan);
    table.onGrowth(fields -> fieldNames.put(name, fields));
    return name;
  }

  /** Returns the name under which Calcite finds the rows. */
  String register(List<String> fields, Supplier<Plan> plan) {
    String name = "subquery " + (plans.size() + 1);
    plans.put(name, plan);
    fieldNames.put(name, fields);
    return name;
  }

  /** Returns the index of a parameter, past the statement's own, that Calcite can hold for it. */
  int register(RowLimit limit) {
    int index = parameterCount + limits.size();
    limits.put(index, limit);
    return index;
  }

  /** The limit that these counts stand for. */
  RowLimit limit(@Nullable Expr offset, @Nullable Expr fetch) {
    RowLimit registered =
        fetch instanceof Expr.Parameter parameter ? limits.get(parameter.index()) : null;
    return registered != null ? registered : RowLimit.of(offset, fetch);
  }

  Plan plan(String name) {
    return Objects.requireNonNull(plans.get(name)).get();
  }

  /** By the names that the rows are registered under. */
  Map<String, List<String>> fieldNames() {
    return fieldNames;
  }

  List<TableName> tableNames() {
    return List.copyOf(names);
  }
}
