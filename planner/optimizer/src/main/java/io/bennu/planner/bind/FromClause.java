package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.parser.SqlLimits;
import io.bennu.parser.SqlText;
import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSampleSpec.SqlTableSampleSpec;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Copies the items of FROM, and enters them in a scope. Calcite sees each one as a table. */
final class FromClause {
  private final SqlText text;
  private final Sources sources;
  private final QueryRewriter queries;
  private final FromTables items;
  private int tableCount;

  /** A copied item, and the call of {@link Lateral} if it reads the items before it. */
  private record Item(SqlNode table, @Nullable SqlNode lateral) {}

  FromClause(SqlText text, Sources sources, QueryRewriter queries) {
    this.text = text;
    this.sources = sources;
    this.queries = queries;
    this.items = new FromTables(text, sources, queries.expressions());
  }

  /** A subquery in it sees {@code outer}, and the items before it only if it is LATERAL. */
  SqlNode rewrite(SqlNode from, Scope outer, Scope scope) {
    Item item = item(from, outer, scope);
    if (item.lateral != null) {
      throw text.unsupported("Reading an earlier table from the start of a nested join", from);
    }
    return item.table;
  }

  /** Converts a subquery. Its tables count when it is added, which for WITH is at each use. */
  Derived derive(SqlNode query, Scope outer) {
    int before = tableCount;
    ConvertedQuery converted = queries.convert(query, outer);
    Derived derived = new Derived(converted.labels(), converted::plan, tableCount - before);
    tableCount = before;
    return derived;
  }

  /** The alias is empty if there is none. */
  SqlNode add(Derived query, String alias, SqlNode written, Scope scope) {
    count(query.tableCount());
    String registered = sources.register(Source.distinctFieldNames(query.labels()), query.plan());
    String name = alias.isEmpty() ? registered : alias;
    scope.addSubquery(name, query.labels());
    return Trees.alias(new SqlIdentifier(registered, written.getParserPosition()), name);
  }

  private Item item(SqlNode from, Scope outer, Scope scope) {
    if (from instanceof SqlJoin join) {
      return new Item(
          queries.expressions().nested(() -> join(Commas.last(join), outer, scope)), null);
    }
    TableReference written = TableReference.of(from, text);
    SqlNode rows = written.rows();
    if (rows instanceof SqlIdentifier name) {
      return new Item(named(name, written, outer, scope), null);
    } else if (rows.getKind() == SqlKind.COLLECTION_TABLE
        && ((SqlCall) rows).operand(0) instanceof SqlCall call) {
      Source table = sources.open(items.call(call, written, outer));
      String alias = written.alias().isEmpty() ? call.getOperator().getName() : written.alias();
      return new Item(add(table, alias, written, scope), null);
    }
    boolean unnests = rows.getKind() == SqlKind.UNNEST;
    OuterColumns read = queries.expressions().newOuterColumns();
    Derived derived;
    if (unnests) {
      SqlNode arrays = Trees.select(((SqlCall) rows).getOperandList(), null, null);
      derived =
          Unnesting.of((SqlCall) rows, derive(arrays, scope.across(read)), written.alias(), text);
    } else if (rows.getKind() == SqlKind.LATERAL) {
      derived = derive(((SqlCall) rows).operand(0), scope.across(read));
    } else {
      derived = derive(rows, outer);
    }
    return new Item(
        add(written.applyTo(derived, text), written.alias(), from, scope),
        read.names().isEmpty()
            ? null
            : new Lateral(read, unnests && written.sample() == null)
                .createCall(from.getParserPosition(), read.names()));
  }

  private SqlNode named(SqlIdentifier name, TableReference written, Scope outer, Scope scope) {
    String alias = written.alias().isEmpty() ? Lists.last(name.names) : written.alias();
    Derived with = scope.withQuery(name).orElse(null);
    if (with != null) {
      return add(written.applyTo(with, text), alias, name, scope);
    }
    SqlNode where = scope.where();
    boolean plain =
        written.columns().isEmpty() && written.time() == null && written.sample() == null;
    SqlIdentifier table = where != null && plain
        ? new SystemSearch(where, alias, sources.context()).narrow(name)
        : name;
    return add(sources.open(items.named(table, written, outer)), alias, written, scope);
  }

  private SqlNode add(Source table, String alias, TableReference written, Scope scope) {
    SqlNode name = written.rows();
    SqlTableSampleSpec sample = written.sample();
    Supplier<Plan> plan =
        sample == null ? table::scan : () -> Sample.of(table.scan(), keyPlaces(table), sample);
    if (!written.columns().isEmpty()) {
      Derived columns = new Derived(table.fieldNames(), plan, table.tableCount());
      return add(columns.renamed(written.columns(), text), alias, name, scope);
    }
    count(table.tableCount());
    scope.addTable(alias, table);
    String registered = sources.register(table, plan);
    return Trees.alias(new SqlIdentifier(registered, name.getParserPosition()), alias);
  }

  private static List<Integer> keyPlaces(Source table) {
    return table.key().stream()
        .map(part -> table.columns().indexOf(part.column()))
        .toList();
  }

  private void count(int tables) {
    tableCount += Math.max(1, tables);
    SqlLimits.TABLES.check(tableCount);
  }

  private SqlNode join(SqlJoin join, Scope outer, Scope scope) {
    int leftStart = scope.columns().size();
    SqlNode left = rewrite(join.getLeft(), outer, scope);
    int rightStart = scope.columns().size();
    Item right = item(join.getRight(), outer, scope);
    JoinType type = checkedType(join, right.lateral != null);
    SqlNode written = join.getCondition();
    SqlNode on = null;
    if (join.isNatural() || written instanceof SqlNodeList) {
      on = scope.columns().merge(join, leftStart, rightStart);
    } else if (written != null) {
      on = queries.expressions().condition(written, scope, Clause.FROM);
    }
    SqlParserPos position = join.getParserPosition();
    return new SqlJoin(
        position,
        left,
        SqlLiteral.createBoolean(false, position),
        type.symbol(position),
        right.table,
        JoinConditionType.ON.symbol(position),
        Trees.allTrue(position, right.lateral, on));
  }

  /** A comma and CROSS JOIN become INNER. */
  private JoinType checkedType(SqlJoin join, boolean lateral) {
    JoinType type = join.getJoinType();
    boolean product = type == JoinType.COMMA || type == JoinType.CROSS;
    int conditions = (join.isNatural() ? 1 : 0) + (join.getCondition() == null ? 0 : 1);
    String problem;
    if (conditions > (product ? 0 : 1)) {
      problem = "is CROSS or NATURAL, so it takes no other condition";
    } else if (conditions == 0 && !product) {
      problem = "has no condition. Add ON or USING, or write CROSS JOIN";
    } else if (lateral && (type == JoinType.RIGHT || type == JoinType.FULL)) {
      problem = "is " + type + ", so its right side cannot read its left. Use JOIN or LEFT JOIN";
    } else {
      return product ? JoinType.INNER : type;
    }
    throw SqlError.INVALID_SQL.with("The join" + text.at(join) + " " + problem + ".");
  }
}
