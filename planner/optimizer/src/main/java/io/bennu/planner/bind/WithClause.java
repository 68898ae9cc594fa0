package io.bennu.planner.bind;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlText;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;

/** Binds the queries of WITH, which are planned anew at each use. */
final class WithClause {
  private final SqlText text;
  private final FromClause from;

  WithClause(SqlText text, FromClause from) {
    this.text = text;
    this.from = from;
  }

  /** The scope in which the queries can be named. */
  Scope bind(SqlWith with, Scope outer) {
    Scope scope = outer.inner();
    Set<String> names = new HashSet<>();
    for (SqlNode node : with.withList) {
      SqlWithItem item = (SqlWithItem) node;
      if (!names.add(item.name.getSimple())) {
        throw invalid(item, "is defined twice. Give each query its own name");
      }
      Derived query =
          item.recursive.booleanValue() ? recursive(item, scope) : first(item, item.query, scope);
      scope.addWithQuery(item.name.getSimple(), () -> query);
    }
    return scope;
  }

  private Derived first(SqlWithItem item, SqlNode query, Scope scope) {
    return from.derive(query, scope)
        .renamed(item.columnList == null ? List.of() : item.columnList, text);
  }

  private Derived recursive(SqlWithItem item, Scope outer) {
    Scope scope = outer.inner();
    scope.addWithQuery(item.name.getSimple(), () -> {
      throw invalid(
          item,
          "reads itself, so it must be a query that does not, then UNION or UNION"
              + " ALL, and then the query that does, with no ORDER BY or LIMIT after that");
    });
    if (item.query.getKind() != SqlKind.UNION) {
      return first(item, item.query, scope);
    }
    SqlCall union = (SqlCall) item.query;
    List<SqlNode> branches = Trees.flatten(union);
    Recursion recursion = new Recursion(
        item.name.getParserPosition().getColumnNum(),
        first(item, branches.get(0), scope),
        ((SqlSetOperator) union.getOperator()).isAll());
    scope.addWithQuery(item.name.getSimple(), recursion::read);
    for (SqlNode branch : branches.subList(1, branches.size())) {
      int before = recursion.reads();
      Derived rows = from.derive(branch, scope);
      if (rows.labels().size() != recursion.width()) {
        throw invalid(item, "has queries that select different numbers of columns");
      } else if (recursion.reads() > before + 1) {
        throw invalid(item, "can read itself only once in each query of its UNION");
      }
      recursion.add(rows, recursion.reads() > before);
    }
    return recursion.result();
  }

  private BennuException invalid(SqlWithItem item, String problem) {
    return SqlError.INVALID_SQL.with(
        "WITH query " + item.name + text.at(item.name) + " " + problem + ".");
  }
}
