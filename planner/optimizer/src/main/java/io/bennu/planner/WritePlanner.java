package io.bennu.planner;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.parser.Statement;
import io.bennu.planner.PlannedStatement.Verb;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.bind.Columns;
import io.bennu.planner.bind.Trees;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Plans one UPSERT, INSERT, UPDATE or DELETE. */
final class WritePlanner {
  private final Binder binder;
  private final Parameters parameters;
  private final TableSchema table;
  private final List<Column> key;

  WritePlanner(PlanningContext context, Binder binder, Parameters parameters, TableName name) {
    this.binder = binder;
    this.parameters = parameters;
    this.table = context.tableToWrite(name).orElseThrow(() -> SchemaRules.unknownTable(name));
    this.key = table.key().stream().map(KeyPart::column).toList();
  }

  PlannedStatement insert(Statement.Insert insert) {
    Verb verb = insert.upsert() ? Verb.UPSERT : Verb.INSERT;
    SqlNode query = insert.query();
    Plan selected = query == null ? null : binder.query(query).plan();
    int width =
        selected == null ? insert.rows().get(0).size() : selected.types().size();
    List<Column> listed = insert.columns().isEmpty()
        ? table.columns().subList(0, Math.min(width, table.columns().size()))
        : columns(insert.columns());
    requireWidth(width, listed);
    insert.rows().forEach(row -> requireWidth(row.size(), listed));
    Layout layout = new Layout(listed);
    for (Column column : table.columns()) {
      if (!column.nullable()
          && column.defaultValue() == null
          && !layout.places.containsKey(column.id())) {
        throw column.nullRefused(table.name());
      }
    }
    if (selected != null) {
      return modify(verb, layout, parameters.optimize(arranged(selected, layout, List.of())));
    }
    return modify(
        verb,
        layout,
        values(insert.rows(), layout).orElseGet(() -> selectedValues(insert.rows(), layout)));
  }

  PlannedStatement change(Statement.Change change) {
    List<SqlIdentifier> names = new ArrayList<>();
    List<SqlNode> values = new ArrayList<>();
    for (Column column : key) {
      values.add(new SqlIdentifier(List.of(change.alias(), column.name()), SqlParserPos.ZERO));
    }
    for (Statement.Assignment assignment : change.assignments()) {
      names.add(withoutAlias(assignment.column(), change.alias()));
      values.add(assignment.value());
    }
    List<Column> listed = new ArrayList<>(key);
    for (Column column : columns(names)) {
      if (column.isKey()) {
        throw SqlError.INVALID_SQL.with(
            "Column %s.%s is part of the primary key, so UPDATE cannot change it. Copy the rows with UPSERT SELECT, then DELETE the old ones."
                .formatted(table.name(), column.name()));
      }
      listed.add(column);
    }
    SqlSelect select =
        (SqlSelect) (change.rows() instanceof SqlOrderBy ordered ? ordered.query : change.rows());
    select.setSelectList(new SqlNodeList(withoutDefaults(values), SqlParserPos.ZERO));
    Layout layout = new Layout(listed);
    Plan rows = binder.withTable(table).query(change.rows()).plan();
    return modify(
        names.isEmpty() ? Verb.DELETE : Verb.UPDATE,
        layout,
        parameters.optimize(arranged(rows, layout, values)));
  }

  /** The columns that a statement gives values for, and those that are written. */
  private final class Layout {
    private final List<Column> listed;
    private final List<Column> written = new ArrayList<>(key);
    private final Map<Integer, Integer> places = new HashMap<>();

    Layout(List<Column> listed) {
      this.listed = listed;
      listed.forEach(column -> places.put(column.id(), places.size()));
      listed.stream().filter(column -> !column.isKey()).forEach(written::add);
    }

    /**
     * Puts a row's values in written order. {@code nodes} tell which are DEFAULT, if any can be.
     */
    List<Expr> arrange(List<Expr> values, List<SqlNode> nodes) {
      List<Expr> row = new ArrayList<>(written.size());
      for (Column column : written) {
        Integer place = places.get(column.id());
        row.add(
            place == null || (!nodes.isEmpty() && isDefault(nodes.get(place)))
                ? new Expr.Literal(column.defaultValue(), column.type())
                : Types.settle(values.get(place), column.type()));
      }
      return List.copyOf(row);
    }
  }

  /** Empty if a value holds a subquery. */
  private Optional<Plan> values(List<List<SqlNode>> rows, Layout layout) {
    List<List<Expr>> typed = new ArrayList<>(rows.size());
    for (List<SqlNode> row : rows) {
      Optional<List<Expr>> values = binder.values(withoutDefaults(row));
      if (values.isEmpty()) {
        return Optional.empty();
      }
      typed.add(layout.arrange(values.get(), row));
    }
    typed.forEach(row -> row.forEach(parameters::note));
    return Optional.of(
        new Plan.Rows(layout.written.stream().map(Column::type).toList(), List.copyOf(typed)));
  }

  private Plan selectedValues(List<List<SqlNode>> rows, Layout layout) {
    List<Plan> plans = new ArrayList<>();
    for (List<SqlNode> row : rows) {
      plans.add(arranged(
          binder.query(Trees.select(withoutDefaults(row), null, null)).plan(), layout, row));
    }
    return parameters.optimize(
        plans.size() == 1 ? plans.get(0) : Columns.concat(plans, looseTypes(layout.written)));
  }

  private Plan arranged(Plan query, Layout layout, List<SqlNode> nodes) {
    // A parameter is converted twice, and only the second time does an error name the column.
    Plan settled = Columns.settle(query, looseTypes(layout.listed));
    for (int i = 0; i < nodes.size(); i++) {
      if (nodes.get(i) instanceof SqlDynamicParam parameter) {
        parameters.expect(
            new Expr.Parameter(parameter.getIndex(), Types.OPEN),
            layout.listed.get(i).type());
      }
    }
    return new Plan.Project(settled, layout.arrange(Exprs.fields(settled.types()), nodes));
  }

  private PlannedStatement modify(Verb verb, Layout layout, Plan source) {
    return new PlannedStatement.Modify(
        verb, table, List.copyOf(layout.written), source, parameters.types(), parameters.derived());
  }

  private List<Column> columns(List<SqlIdentifier> names) {
    Set<Column> columns = new LinkedHashSet<>();
    for (SqlIdentifier name : names) {
      List<String> parts = name.names;
      Column column = table
          .findColumn(
              String.join(".", parts.subList(0, parts.size() - 1)), parts.get(parts.size() - 1))
          .orElseThrow(() -> SchemaRules.unknownColumn(table.name(), name.toString()));
      if (!columns.add(column)) {
        throw SqlError.INVALID_SQL.with(
            "Column " + table.name() + "." + name + " is given two values.");
      }
    }
    return List.copyOf(columns);
  }

  private SqlIdentifier withoutAlias(SqlIdentifier name, String alias) {
    int count = name.names.size();
    boolean qualified = count > 1
        && name.names.get(0).equals(alias)
        && (count > 2 || table.findColumn(alias, name.names.get(1)).isEmpty());
    return qualified ? name.getComponent(1, count) : name;
  }

  private void requireWidth(int width, List<Column> listed) {
    if (width != listed.size()) {
      throw SqlError.INVALID_SQL.with(
          "A row for %s has %d values, for %d columns. Give one value for each."
              .formatted(table.name(), width, listed.size()));
    }
  }

  private static List<DataType> looseTypes(List<Column> columns) {
    return columns.stream().map(column -> Types.unbounded(column.type())).toList();
  }

  private static boolean isDefault(SqlNode value) {
    return value.getKind() == SqlKind.DEFAULT;
  }

  private static List<SqlNode> withoutDefaults(List<SqlNode> values) {
    return values.stream()
        .map(value -> isDefault(value) ? SqlLiteral.createNull(value.getParserPosition()) : value)
        .toList();
  }
}
