package io.bennu.planner.write;

import io.bennu.api.Change;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.api.type.DataType;
import io.bennu.parser.Statement;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.PlannedStatement.Verb;
import io.bennu.planner.bind.Columns;
import io.bennu.planner.bind.Trees;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import io.bennu.planner.schema.Relation;
import io.bennu.planner.unnest.SubqueryValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Plans one UPSERT or INSERT. */
public final class InsertPlanner {
  private final Statement.Insert insert;
  private final Planning planning;
  private final Target target;
  private final NewRow row;
  private final @Nullable Plan selected;

  public InsertPlanner(Statement.Insert insert, Planning planning) {
    this.insert = insert;
    this.planning = planning;
    target = new Target(insert.target(), planning);
    SqlNode query = insert.rows().query();
    selected = query == null ? null : planning.binder().query(query).plan();
    int width =
        selected == null ? insert.rows().rows().get(0).size() : selected.types().size();
    row = new NewRow(target, insert.rows(), width);
  }

  public PlannedStatement plan() {
    Statement.OnDuplicate clause = insert.onDuplicate();
    if (clause == null || clause.inserts()) {
      row.requireComplete();
    }
    Optional<Plan> values = selected == null ? values() : Optional.empty();
    Plan source = values.orElseGet(
        () -> planning.finish(selected == null ? selectedValues() : arranged(selected, List.of())));
    ReturningPlanner returning = new ReturningPlanner(target, planning);
    boolean isNew = row.drawsKey() || (!insert.upsert() && clause == null);
    OnDuplicate onDuplicate = clause != null
        ? onDuplicate(clause, returning.columns())
        : isNew ? null : overwriting(returning.columns());
    Change.Action action = new Change.Action(
        isNew && onDuplicate == null ? row.insertKind() : Write.Kind.UPSERT,
        row.written,
        IntStream.range(0, row.written.size()).boxed().toList(),
        Change.Action.ALWAYS);
    return new PlannedStatement.Modify(
        clause != null ? Verb.ON_DUPLICATE_KEY : insert.upsert() ? Verb.UPSERT : Verb.INSERT,
        target.relation,
        target.alias,
        source,
        values.isPresent(),
        List.of(action),
        onDuplicate,
        returning.plan(List.of()),
        planning.parameters().types(),
        planning.parameters().derived());
  }

  /** Empty if a value holds a subquery. */
  private Optional<Plan> values() {
    List<List<Expr>> typed = new ArrayList<>();
    for (List<SqlNode> nodes : insert.rows().rows()) {
      Optional<List<Expr>> values = planning.binder().values(Target.withoutDefaults(nodes));
      if (values.isEmpty()) {
        return Optional.empty();
      }
      typed.add(row.arrange(values.get(), nodes));
    }
    typed.forEach(values -> values.forEach(planning.parameters()::note));
    return Optional.of(
        new Plan.Rows(row.written.stream().map(Column::type).toList(), List.copyOf(typed)));
  }

  private Plan selectedValues() {
    List<Plan> plans = new ArrayList<>();
    for (List<SqlNode> nodes : insert.rows().rows()) {
      for (int i = 0; i < nodes.size(); i++) {
        if (nodes.get(i) instanceof SqlDynamicParam parameter) {
          planning
              .parameters()
              .expect(
                  new Expr.Parameter(parameter.getIndex(), Types.OPEN),
                  row.listed.get(i).type());
        }
      }
      SqlNode select = Trees.select(Target.withoutDefaults(nodes), null, null);
      plans.add(arranged(planning.binder().query(select).plan(), nodes));
    }
    return plans.size() == 1 ? plans.get(0) : Columns.concat(plans, looseTypes(row.written));
  }

  private Plan arranged(Plan query, List<SqlNode> nodes) {
    Plan settled = Columns.settle(query, looseTypes(row.listed));
    return new Plan.Project(settled, row.arrange(Exprs.fields(settled.types()), nodes));
  }

  private static List<DataType> looseTypes(List<Column> columns) {
    return columns.stream().map(column -> Types.unbounded(column.type())).toList();
  }

  /** Null if the UPSERT can be blind: it does the same whether or not the row exists. */
  private @Nullable OnDuplicate overwriting(List<Column> returned) {
    List<Column> set = row.written.stream()
        .filter(column -> column.isKey() || !row.isGenerated(column))
        .toList();
    if (set.size() == row.written.size() && set.containsAll(returned)) {
      return null;
    }
    List<Column> read = read(returned, List.of());
    return new OnDuplicate(
        true, read, set, set.stream().map(c -> proposed(c, read)).toList());
  }

  private Expr proposed(Column column, List<Column> read) {
    return new Expr.Field(read.size() + row.written.indexOf(column), column.type());
  }

  private List<Column> read(List<Column> returned, List<Column> used) {
    return Stream.of(target.key, returned, used)
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private OnDuplicate onDuplicate(Statement.OnDuplicate clause, List<Column> returned) {
    Proposed proposed = new Proposed(target, row.written);
    proposed.requireKey(clause.key());
    if (clause.assignments().isEmpty()) {
      return new OnDuplicate(true, read(returned, List.of()), List.of(), List.of());
    }
    List<Column> set = new ArrayList<>(target.key);
    Selection selection = new Selection(target, planning.parameters());
    List<Expr> values = new ArrayList<>(set.stream().map(selection::stored).toList());
    List<Column> assigned = target.assigned(clause.assignments());
    for (int i = 0; i < assigned.size(); i++) {
      Column column = assigned.get(i);
      SqlNode value = clause.assignments().get(i).value();
      if (column.isKey() && proposed.named(value).equals(Optional.of(column))) {
        continue;
      } else if (column.isKey()) {
        throw SqlError.INVALID_SQL.with(
            "Column %s.%s is part of the primary key, so ON DUPLICATE KEY cannot change it. Use UPDATE."
                .formatted(target.relation.name(), column.name()));
      }
      set.add(column);
      values.add(selection.value(proposed.withStandIns(value), column));
    }
    for (Column column : row.written) {
      if (!set.contains(column) && target.relation.fixed().containsKey(column.id())) {
        set.add(column);
        values.add(target.defaultValue(column));
      }
    }
    List<Expr> items = overOneRow(selection, proposed.standIns());
    values.replaceAll(value -> Selection.resolve(value, items));
    values.forEach(planning.parameters()::note);
    int width = target.columns.size();
    BitSet used = Exprs.usedFields(values).get(0, width);
    List<Column> read =
        read(returned, used.stream().mapToObj(target.columns::get).toList());
    values.replaceAll(value -> Exprs.renumber(
        value,
        field ->
            field < width ? read.indexOf(target.columns.get(field)) : read.size() + field - width));
    return new OnDuplicate(clause.inserts(), read, List.copyOf(set), List.copyOf(values));
  }

  /** Binds the items over one row. Their fields are the target's columns, then the stand-ins. */
  private List<Expr> overOneRow(Selection selection, List<Column> standIns) {
    Relation.Stored all = Target.withAllColumns(target.relation);
    List<Column> columns =
        Stream.concat(all.columns().stream(), standIns.stream()).toList();
    Relation unfiltered =
        new Relation.Stored(all.name(), all.table(), columns, null, Map.of(), List.of(), true);
    SqlNode select = Trees.select(selection.items(), target.from(unfiltered), null);
    return inlined(
        selection.settle(planning.binder().query(select).plan()),
        Stream.concat(target.columns.stream(), standIns.stream())
            .map(Column::id)
            .toList());
  }

  private List<Expr> inlined(Plan plan, List<Integer> ids) {
    if (plan instanceof Plan.Scan scan) {
      if (scan.columns().stream().anyMatch(PseudoColumns::isPseudo)) {
        throw SqlError.UNSUPPORTED.with(
            "ON DUPLICATE KEY cannot read when a row or a column was written. Write it as MERGE.");
      }
      return scan.columns().stream()
          .<Expr>map(column -> new Expr.Field(ids.indexOf(column.id()), column.type()))
          .toList();
    } else if (plan instanceof Plan.Project project
        && project.expressions().stream().noneMatch(e -> Exprs.calls(e, SubqueryValue.class))) {
      List<Expr> below = inlined(project.input(), ids);
      return project.expressions().stream()
          .map(e -> Selection.resolve(e, below))
          .toList();
    }
    throw SqlError.UNSUPPORTED.with(
        "ON DUPLICATE KEY takes no subquery, aggregate or window function. Write it as MERGE.");
  }
}
