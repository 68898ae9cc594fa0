package io.bennu.planner.write;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Change;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.parser.Statement;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.PlannedStatement.Verb;
import io.bennu.planner.bind.Trees;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Plans one UPDATE, DELETE or MERGE. */
public final class ChangePlanner {
  private final Planning planning;
  private final Target target;
  private final Selection selection;
  private final ReturningPlanner returning;
  private final List<Expr> outputs = new ArrayList<>();
  private final Map<Expr, Integer> outputFields = new HashMap<>();
  private final List<Change.Action> actions = new ArrayList<>();

  /** An action, with values over the {@link Selection}. */
  private record Effect(Write.Kind kind, List<Column> columns, List<Expr> values) {}

  public ChangePlanner(Statement.Target written, Planning planning) {
    this.planning = planning;
    target = new Target(written, planning);
    selection = new Selection(target, planning.parameters());
    returning = new ReturningPlanner(target, planning);
  }

  public PlannedStatement plan(Statement.Change change) {
    boolean deletes = change.assignments().isEmpty();
    List<Effect> effects = deletes ? List.of(delete()) : update(change.assignments());
    List<Expr> before = returning.columns().stream().map(selection::stored).toList();
    SqlSelect select =
        (SqlSelect) (change.rows() instanceof SqlOrderBy ordered ? ordered.query : change.rows());
    if (change.rows() instanceof SqlOrderBy ordered) {
      ordered.orderList.forEach(ChangePlanner::refusePosition);
    }
    select.setSelectList(new SqlNodeList(selection.items(), SqlParserPos.ZERO));
    select.setFrom(target.from());
    Plan.Project rows = selection.settle(planning.binder().query(change.rows()).plan());
    UnaryOperator<Expr> resolve = value -> Selection.resolve(value, rows.expressions());
    effects.forEach(effect -> add(effect, resolve, Change.Action.ALWAYS));
    return modify(
        deletes ? Verb.DELETE : Verb.UPDATE,
        rows.input(),
        before.stream().map(resolve).toList());
  }

  private static void refusePosition(SqlNode key) {
    if (key.isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
      refusePosition(((SqlCall) key).operand(0));
    } else if (key instanceof SqlLiteral) {
      throw SqlError.INVALID_SQL.with(
          "UPDATE and DELETE select no columns, so ORDER BY cannot take a position. Name a column.");
    }
  }

  public PlannedStatement plan(Statement.Merge merge) {
    MergeSource.castParameters(merge, target);
    List<Expr> key = target.key.stream().map(selection::stored).toList();
    List<Expr> conditions = new ArrayList<>();
    List<List<Effect>> effects = new ArrayList<>();
    for (Statement.When clause : merge.clauses()) {
      UnaryOperator<SqlNode> scoped =
          clause.matched() ? node -> node : node -> overSource(node, merge.sourceAlias());
      SqlNode condition = clause.condition();
      conditions.add(
          condition == null
              ? Exprs.TRUE
              : selection.add(scoped.apply(condition), DataType.BOOLEAN));
      effects.add(
          switch (clause.reaction()) {
            case INSERT -> List.of(insert(requireNonNull(clause.row()), scoped));
            case UPDATE -> update(clause.assignments());
            case DELETE -> List.of(delete());
            case NOTHING -> List.of();
          });
    }
    List<Expr> stored = returning.columns().stream().map(selection::stored).toList();
    Plan.Project joined = selection.settle(planning
        .binder()
        .query(Trees.select(selection.items(), join(merge), null))
        .plan());
    UnaryOperator<Expr> resolve = value -> Selection.resolve(value, joined.expressions());

    // No stored key is NULL in every part.
    Expr matched = Exprs.or(key.stream()
        .map(part -> Exprs.predicate(Operator.IS_NOT_NULL, resolve.apply(part)))
        .toList());
    List<Expr> withClause = new ArrayList<>(Exprs.fields(joined.input().types()));
    Expr clause = new Expr.Field(withClause.size(), DataType.BIGINT);
    withClause.add(firstClause(merge, matched, conditions.stream().map(resolve).toList()));
    for (int i = 0; i < effects.size(); i++) {
      Expr taken = Exprs.predicate(Operator.EQUAL, clause, number(i));
      for (Effect effect : effects.get(i)) {
        add(effect, value -> Choices.onlyIf(taken, resolve.apply(value)), output(taken));
      }
    }
    List<Expr> before = new ArrayList<>();
    for (Column column : returning.columns()) {
      Expr unset = new Expr.Literal(column.defaultValue(), column.type());
      before.add(Choices.either(matched, resolve.apply(stored.get(before.size())), unset));
    }
    Plan rows = new Plan.Filter(
        new Plan.Project(joined.input(), withClause),
        Exprs.predicate(Operator.IS_NOT_NULL, clause));
    return modify(Verb.MERGE, rows, before);
  }

  private SqlNode join(Statement.Merge merge) {
    SqlParserPos position = merge.on().getParserPosition();
    boolean inner = merge.clauses().stream().allMatch(Statement.When::matched);
    return new SqlJoin(
        position,
        merge.source(),
        SqlLiteral.createBoolean(false, position),
        (inner ? JoinType.INNER : JoinType.LEFT).symbol(position),
        target.from(),
        JoinConditionType.ON.symbol(position),
        merge.on());
  }

  /** The number of the first clause that applies to a row, or NULL if nothing is done with it. */
  private static Expr firstClause(Statement.Merge merge, Expr matched, List<Expr> conditions) {
    Expr none = new Expr.Literal(null, DataType.BIGINT);
    List<Expr> ifMatched = new ArrayList<>(List.of(Exprs.FALSE, none));
    List<Expr> ifNot = new ArrayList<>(ifMatched);
    for (int i = 0; i < conditions.size(); i++) {
      Statement.When clause = merge.clauses().get(i);
      List<Expr> cases = clause.matched() ? ifMatched : ifNot;
      cases.add(Types.require(conditions.get(i), DataType.BOOLEAN, "The AND of a WHEN"));
      cases.add(clause.reaction() == Statement.Reaction.NOTHING ? none : number(i));
    }
    ifMatched.add(none);
    ifNot.add(none);
    return Choices.either(
        matched,
        new Expr.Call(Operator.CASE, ifMatched, DataType.BIGINT),
        new Expr.Call(Operator.CASE, ifNot, DataType.BIGINT));
  }

  private static Expr number(long value) {
    return new Expr.Literal(value, DataType.BIGINT);
  }

  /** WHEN NOT MATCHED has no row of the target, so a name that both sides have is the source's. */
  private SqlNode overSource(SqlNode node, String sourceAlias) {
    return requireNonNull(node.accept(new SqlShuttle() {
      @Override
      public @Nullable SqlNode visit(SqlCall call) {
        return call.isA(SqlKind.QUERY)
                || call.isA(Set.of(SqlKind.NEXT_VALUE, SqlKind.CURRENT_VALUE))
            ? call
            : super.visit(call);
      }

      @Override
      public SqlNode visit(SqlIdentifier name) {
        return name.isSimple()
                && target.relation.columns().stream()
                    .anyMatch(column -> column.name().equals(name.getSimple()))
            ? new SqlIdentifier(List.of(sourceAlias, name.getSimple()), name.getParserPosition())
            : name;
      }
    }));
  }

  private Effect delete() {
    return new Effect(
        Write.Kind.DELETE,
        target.key,
        target.key.stream().map(selection::stored).toList());
  }

  private Effect insert(Statement.NewRows rows, UnaryOperator<SqlNode> scoped) {
    List<SqlNode> nodes = rows.rows().get(0);
    NewRow row = new NewRow(target, rows, nodes.size());
    row.requireComplete();
    List<Expr> values = IntStream.range(0, nodes.size())
        .mapToObj(i -> selection.value(scoped.apply(nodes.get(i)), row.listed.get(i)))
        .toList();
    return new Effect(row.insertKind(), row.written, row.arrange(values, List.of()));
  }

  /** A row whose key changes is deleted, and inserted again with all of its columns. */
  private List<Effect> update(List<Statement.Assignment> assignments) {
    List<Column> assigned = target.assigned(assignments);
    boolean moves = assigned.stream().anyMatch(Column::isKey);
    Map<Column, Expr> values = new LinkedHashMap<>();
    (moves ? target.columns : target.key)
        .forEach(column -> values.put(column, selection.stored(column)));
    for (int i = 0; i < assigned.size(); i++) {
      values.put(assigned.get(i), selection.value(assignments.get(i).value(), assigned.get(i)));
    }
    if (moves) {
      ViewValues.leaveBehind(target.relation.table(), assigned, selection, values);
    }
    Effect write = new Effect(
        moves ? Write.Kind.INSERT : Write.Kind.UPSERT,
        List.copyOf(values.keySet()),
        List.copyOf(values.values()));
    return moves ? List.of(delete(), write) : List.of(write);
  }

  private void add(Effect effect, UnaryOperator<Expr> resolve, int when) {
    List<Integer> fields = effect.values.stream().map(resolve).map(this::output).toList();
    actions.add(new Change.Action(effect.kind, effect.columns, fields, when));
  }

  private int output(Expr value) {
    Integer field = Exprs.isStable(value) ? outputFields.putIfAbsent(value, outputs.size()) : null;
    if (field != null) {
      return field;
    }
    outputs.add(value);
    return outputs.size() - 1;
  }

  private PlannedStatement modify(Verb verb, Plan rows, List<Expr> before) {
    List<Integer> beforeFields = before.stream().map(this::output).toList();
    return new PlannedStatement.Modify(
        verb,
        target.relation,
        target.alias,
        planning.finish(new Plan.Project(rows, List.copyOf(outputs))),
        false,
        List.copyOf(actions),
        null,
        returning.plan(beforeFields),
        planning.parameters().types(),
        planning.parameters().derived());
  }
}
