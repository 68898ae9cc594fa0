package io.bennu.planner.bind;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.parser.SqlLimits;
import io.bennu.parser.SqlText;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Copies the items of FROM, and enters them in a scope. Calcite sees each one as a table. */
final class FromClause {
  private final SqlText text;
  private final Sources sources;
  private final QueryRewriter queries;
  private int tableCount;

  /** A subquery in FROM or WITH, and the number of tables that it reads. */
  record Derived(List<String> labels, Supplier<Plan> plan, int tableCount) {}

  FromClause(SqlText text, Sources sources, QueryRewriter queries) {
    this.text = text;
    this.sources = sources;
    this.queries = queries;
  }

  /** A subquery in it sees {@code outer}, and so not the items beside it. */
  SqlNode rewrite(SqlNode from, Scope outer, Scope scope) {
    if (from instanceof SqlJoin join) {
      return queries.expressions().nested(() -> join(join, outer, scope));
    }
    List<SqlNode> parts =
        from.getKind() == SqlKind.AS ? ((SqlCall) from).getOperandList() : List.of(from);
    String alias = parts.size() > 1 ? ((SqlIdentifier) parts.get(1)).getSimple() : "";
    List<SqlNode> columns = parts.subList(Math.min(2, parts.size()), parts.size());
    if (!(parts.get(0) instanceof SqlIdentifier name)) {
      return add(renamed(derive(parts.get(0), outer), columns), alias, from, scope);
    }
    alias = alias.isEmpty() ? name.names.get(name.names.size() - 1) : alias;
    Derived with = name.isSimple() ? scope.withQuery(name.getSimple()).orElse(null) : null;
    if (with != null) {
      return add(renamed(with, columns), alias, from, scope);
    }
    Source table = sources.table(name);
    if (!columns.isEmpty()) {
      return add(
          renamed(new Derived(table.fieldNames(), table::scan, 1), columns), alias, from, scope);
    }
    count(1);
    scope.addTable(alias, table);
    String registered = sources.register(table.fieldNames(), table::scan);
    return Trees.alias(new SqlIdentifier(registered, name.getParserPosition()), alias);
  }

  /** Converts a subquery. Its tables count when it is added, which for WITH is at each use. */
  Derived derive(SqlNode query, Scope outer) {
    int before = tableCount;
    ConvertedQuery converted = queries.convert(query, outer);
    Derived derived = new Derived(converted.labels(), converted::plan, tableCount - before);
    tableCount = before;
    return derived;
  }

  /** Gives the columns these names, if there are any. */
  Derived renamed(Derived query, List<SqlNode> names) {
    if (names.isEmpty()) {
      return query;
    } else if (names.size() != query.labels.size()) {
      throw SqlError.INVALID_SQL.with("The list%s has %d names, for %d columns. Give one for each."
          .formatted(text.at(names.get(0)), names.size(), query.labels.size()));
    }
    List<String> labels =
        names.stream().map(name -> ((SqlIdentifier) name).getSimple()).toList();
    return new Derived(labels, query.plan, query.tableCount);
  }

  /** The alias is empty if there is none. */
  SqlNode add(Derived query, String alias, SqlNode written, Scope scope) {
    count(Math.max(1, query.tableCount));
    String registered = sources.register(Source.distinctFieldNames(query.labels), query.plan);
    String name = alias.isEmpty() ? registered : alias;
    scope.addSubquery(name, query.labels);
    return Trees.alias(new SqlIdentifier(registered, written.getParserPosition()), name);
  }

  private void count(int tables) {
    tableCount += tables;
    SqlLimits.TABLES.check(tableCount);
  }

  private SqlNode join(SqlJoin join, Scope outer, Scope scope) {
    SqlNode left = rewrite(join.getLeft(), outer, scope);
    SqlNode right = rewrite(join.getRight(), outer, scope);
    SqlNode condition = join.getCondition();
    boolean on = condition != null && join.getConditionType() == JoinConditionType.ON;
    return new SqlJoin(
        join.getParserPosition(),
        left,
        join.isNaturalNode(),
        join.getJoinTypeNode(),
        right,
        join.getConditionTypeNode(),
        on ? queries.expressions().condition(condition, scope) : condition);
  }
}
