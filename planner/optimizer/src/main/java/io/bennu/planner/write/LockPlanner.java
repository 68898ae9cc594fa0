package io.bennu.planner.write;

import io.bennu.api.Change;
import io.bennu.api.Lists;
import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.parser.DynamicColumn;
import io.bennu.parser.MissingFrom;
import io.bennu.parser.Statement;
import io.bennu.parser.StatementParser;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.ResultColumns;
import io.bennu.planner.bind.Binder;
import io.bennu.planner.bind.ResolvedName;
import io.bennu.planner.bind.Trees;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.schema.Relation;
import io.bennu.planner.schema.Relations;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Plans SELECT FOR UPDATE, by selecting the key of each table that it locks as well. */
public final class LockPlanner {
  private final Statement.Lock statement;
  private final Planning planning;
  private final Set<String> withNames = new HashSet<>();
  private final List<PlannedStatement.Lock> locks = new ArrayList<>();
  private final List<SqlNode> keys = new ArrayList<>();
  private final Set<String> chosen = new HashSet<>();
  private int width;

  public LockPlanner(Statement.Lock statement, Planning planning) {
    this.statement = statement;
    this.planning = planning;
  }

  public PlannedStatement plan() {
    Binder.Bound plain = planning.binder().query(statement.query());
    width = plain.labels().size();
    SqlSelect select = select(statement.query());
    SqlNode from = select.getFrom();
    if (select.isDistinct() || isGrouped(plain.plan())) {
      throw refusal("DISTINCT or aggregates");
    } else if (from != null && !MissingFrom.isStandIn(from)) {
      choose(from);
      select.setFrom(lock(from));
    }
    List<SqlNode> items = new ArrayList<>(select.getSelectList());
    keys.forEach(key -> items.add(Trees.alias(key, "key " + items.size())));
    select.setSelectList(new SqlNodeList(items, SqlParserPos.ZERO));
    Binder.Bound bound = planning.binder().query(statement.query());
    List<Expr> fields = Exprs.fields(bound.plan().types());
    List<Expr> wanted = IntStream.range(0, fields.size())
        .filter(i -> !bound.labels().get(i).startsWith(Target.UNSPELLABLE))
        .mapToObj(fields::get)
        .toList();
    return new PlannedStatement.Query(
        planning.finish(new Plan.Project(bound.plan(), wanted)),
        ResultColumns.of(plain),
        List.copyOf(locks),
        planning.parameters().types(),
        planning.parameters().derived());
  }

  private SqlSelect select(SqlNode query) {
    if (query instanceof SqlOrderBy ordered) {
      return select(ordered.query);
    } else if (query instanceof SqlWith with) {
      with.withList.forEach(item -> withNames.add(((SqlWithItem) item).name.getSimple()));
      return select(with.body);
    } else if (query instanceof SqlSelect select) {
      return select;
    }
    throw refusal("UNION, INTERSECT, EXCEPT or VALUES");
  }

  private static boolean isGrouped(Plan plan) {
    return plan instanceof Plan.Aggregate
        || (plan instanceof Plan.Unary unary && isGrouped(unary.input()));
  }

  /** OF may name a table, or a column after its table. A lone column stands for all tables. */
  private void choose(SqlNode from) {
    List<String> aliases = aliases(from).toList();
    for (SqlIdentifier name : statement.names()) {
      List<String> named = name.names.stream().filter(aliases::contains).toList();
      chosen.addAll(named.isEmpty() ? aliases : named);
    }
    if (statement.names().isEmpty()) {
      chosen.addAll(aliases);
    }
  }

  private static Stream<String> aliases(SqlNode from) {
    return from instanceof SqlJoin join
        ? Stream.concat(aliases(join.getLeft()), aliases(join.getRight()))
        : Stream.of(alias(from));
  }

  private static String alias(SqlNode item) {
    SqlNode name = item.getKind() == SqlKind.AS ? ((SqlCall) item).operand(1) : unextended(item);
    return name instanceof SqlIdentifier id ? Lists.last(id.names) : "";
  }

  private static SqlNode unextended(SqlNode item) {
    return item.getKind() == SqlKind.EXTEND ? ((SqlCall) item).operand(0) : item;
  }

  private SqlNode lock(SqlNode from) {
    if (from instanceof SqlJoin join) {
      join.setLeft(lock(join.getLeft()));
      join.setRight(lock(join.getRight()));
      return join;
    }
    String alias = alias(from);
    if (!chosen.contains(alias)) {
      return from;
    }
    SqlNode item = from.getKind() == SqlKind.AS
            && ((SqlCall) from).getOperandList().stream().skip(2).allMatch(DynamicColumn::isOne)
        ? ((SqlCall) from).operand(0)
        : from;
    if (!(unextended(item) instanceof SqlIdentifier name)
        || (name.isSimple() && withNames.contains(name.getSimple()))) {
      throw refusal("anything in FROM but tables, unless OF leaves it out");
    }
    Relation.Stored relation = Relations.toWrite(
        planning.context(), StatementParser.tableName(name, planning.context().defaultSchema()));
    List<Column> key =
        Target.allColumns(relation).subList(0, relation.table().key().size());
    List<Integer> fields = new ArrayList<>();
    for (Column part : key) {
      fields.add(width + keys.size());
      keys.add(Target.reference(alias, part));
    }
    locks.add(new PlannedStatement.Lock(
        relation, new Change.Action(Write.Kind.LOCK, key, fields, Change.Action.ALWAYS)));
    if (relation.hiddenKey().isEmpty()) {
      return from;
    }
    SqlNode withKey = new ResolvedName(name, Target.withAllColumns(relation));
    if (from instanceof SqlCall call) {
      (item instanceof SqlCall extended ? extended : call).setOperand(0, withKey);
      return from;
    }
    return Trees.alias(withKey, alias);
  }

  private static BennuException refusal(String what) {
    return SqlError.UNSUPPORTED.with(
        "FOR UPDATE locks the table rows behind each row returned, so it cannot be used with "
            + what + ".");
  }
}
