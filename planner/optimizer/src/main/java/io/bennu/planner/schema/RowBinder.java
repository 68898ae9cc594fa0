package io.bennu.planner.schema;

import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ExpressionDefinition;
import io.bennu.api.catalog.RowExpression;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.parser.Fragment;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.bind.ResolvedName;
import io.bennu.planner.bind.RowFunctions;
import io.bennu.planner.bind.Trees;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Binds the expressions that a store works out for one row: CHECKs, index parts and filters. */
final class RowBinder {
  private final PlanningContext context;
  private final Binder binder;
  private final TableName table;
  private final String defaultFamily;
  private final List<Column> columns;
  private final Map<String, List<Column>> byName;

  RowBinder(
      PlanningContext context,
      Binder binder,
      TableName table,
      String defaultFamily,
      List<Column> columns) {
    this.context = context;
    this.binder = binder;
    this.table = table;
    this.defaultFamily = defaultFamily;
    this.columns = columns;
    this.byName = columns.stream().collect(Collectors.groupingBy(Column::name));
  }

  /** {@code use} names the clause, for errors. */
  ExpressionDefinition value(Fragment fragment, String use) {
    return bind(fragment)
        .orElseThrow(() -> SqlError.UNSUPPORTED.with(use + " (" + fragment.written()
            + ") must depend on the row alone. It cannot hold a subquery, an aggregate,"
            + " the clock, a write time, a sequence, RAND or a Java function."));
  }

  ExpressionDefinition condition(Fragment fragment, String use) {
    return asCondition(value(fragment, use), use);
  }

  static ExpressionDefinition asCondition(ExpressionDefinition value, String use) {
    return new ExpressionDefinition(
        value.sql(),
        Types.require(value.expr(), DataType.BOOLEAN, use),
        value.columns(),
        value.mentions());
  }

  /** Empty if the value depends on more than the row. */
  Optional<ExpressionDefinition> bind(Fragment fragment) {
    if (ColumnUse.nodes(fragment.tree()).stream()
        .anyMatch(node -> node instanceof SqlCall call
            && RowFunctions.isOne(call.getOperator().getName()))) {
      return Optional.empty();
    }
    List<SqlIdentifier> names = columnNames(fragment.tree());
    // Only the columns that it may name, so that the work does not grow with a wide table.
    List<Column> shown = names.isEmpty()
        ? columns.subList(0, Math.min(1, columns.size()))
        : names.stream()
            .map(name -> Lists.last(name.names))
            .distinct()
            .flatMap(n -> named(n).stream())
            .toList();
    Expr bound = select(fragment.tree(), shown).orElse(null);
    if (bound == null || !bound.portable() || readsClock(bound)) {
      return Optional.empty();
    }
    KeptSql kept = new KeptSql(fragment, context, Set.of());
    BitSet used = Exprs.usedFields(bound);
    Map<List<String>, Integer> places = new HashMap<>();
    List<RowExpression.Mention> mentions = new ArrayList<>();
    for (SqlIdentifier name : names) {
      int place = places.computeIfAbsent(name.names, unused -> place(name, shown));
      if (place >= 0 && used.get(place)) {
        mentions.add(new RowExpression.Mention(
            kept.place(KeptSql.start(name)), kept.place(KeptSql.end(name)), place));
      }
    }
    return Optional.of(new ExpressionDefinition(
        kept.sql(),
        bound,
        shown.stream().map(c -> new Ddl.ColumnName(c.family(), c.name())).toList(),
        List.copyOf(mentions)));
  }

  /** The column that an expression's field stands for. */
  Column column(ExpressionDefinition expression, Expr.Field field) {
    Ddl.ColumnName name = expression.columns().get(field.index());
    return named(name.name()).stream()
        .filter(column -> column.family().equals(name.family()))
        .findFirst()
        .orElseThrow();
  }

  /** The statement's start is the only parameter that DDL has. */
  static boolean readsClock(Expr expr) {
    return expr instanceof Expr.Parameter
        || expr.operands().stream().anyMatch(RowBinder::readsClock);
  }

  private List<Column> named(String name) {
    return byName.getOrDefault(name, List.of());
  }

  /** The place among {@code shown} of the column that a name stands for, or -1. */
  private int place(SqlIdentifier name, List<Column> shown) {
    List<Column> named = named(Lists.last(name.names));
    if (named.size() == 1) {
      return shown.indexOf(named.get(0));
    }
    return select(name, shown).orElse(null) instanceof Expr.Field field ? field.index() : -1;
  }

  /** The item over the fields of {@code shown}. Empty if it needs more than a projection. */
  private Optional<Expr> select(SqlNode item, List<Column> shown) {
    Plan row = new Plan.Rows(shown.stream().map(Column::type).toList(), List.of());
    SqlNode from = new ResolvedName(
        new SqlIdentifier(table.name(), SqlParserPos.ZERO),
        new Relation.Computed(table, shown, defaultFamily, row, 1));
    return flatten(binder.query(Trees.select(List.of(item), from, null)).plan(), row).stream()
        .findFirst();
  }

  private static List<Expr> flatten(Plan plan, Plan row) {
    if (!(plan instanceof Plan.Project project)) {
      return plan.equals(row) ? Exprs.fields(row.types()) : List.of();
    }
    List<Expr> inputs = flatten(project.input(), row);
    return inputs.isEmpty()
        ? inputs
        : project.expressions().stream()
            .map(expr -> Exprs.substitute(expr, inputs))
            .toList();
  }

  /** In the order of the text, each once. */
  private List<SqlIdentifier> columnNames(SqlNode expression) {
    Set<SqlIdentifier> found = new TreeSet<>(Comparator.comparingInt(KeptSql::start));
    for (SqlNode node : ColumnUse.nodes(expression)) {
      if (node instanceof SqlIdentifier name && byName.containsKey(Lists.last(name.names))) {
        found.add(name);
      }
    }
    return List.copyOf(found);
  }
}
