package io.bennu.planner.bind;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Lists;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.parser.SqlText;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.Literals;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/**
 * Converts one SELECT that {@link QueryRewriter} has copied, with its ORDER BY and LIMIT, as
 * Calcite would but in a twentieth of the time. It reports no mistakes, and settles no name that
 * could mean two things: for those it leaves the query to Calcite.
 */
final class DirectQuery {
  private final SqlSelect select;
  private final Sources sources;
  private final DirectNames names;

  /** If given, the tables have only the fields of these names. */
  private final @Nullable Set<String> mentioned;

  private final List<Term> columns = new ArrayList<>();
  private final List<Plan.SortKey> order = new ArrayList<>();
  private Supplier<Plan> rows;

  private DirectQuery(SqlSelect select, Sources sources, @Nullable Set<String> mentioned) {
    this.mentioned = mentioned;
    this.select = select;
    this.sources = sources;
    this.names = new DirectNames();
    SqlNode from = select.getFrom();
    this.rows = from == null ? DirectQuery::oneRow : table(from);
  }

  /**
   * Null if Calcite must convert it.
   *
   * @param narrow whether to leave out the columns that it does not name, so that a wide table
   *     costs the later passes no more than a narrow one
   */
  static @Nullable ConvertedQuery convert(
      SqlNode query, Sources sources, SqlText text, boolean narrow) {
    if (query.isA(SqlKind.SET_QUERY)) {
      return DirectSetOperation.convert((SqlCall) query, sources, text, narrow);
    }
    SqlOrderBy ordered = query instanceof SqlOrderBy found ? found : null;
    if (!((ordered == null ? query : ordered.query) instanceof SqlSelect select)) {
      return null;
    }
    try {
      Set<String> mentioned = narrow ? addNames(query, new HashSet<>()) : null;
      return new DirectQuery(select, sources, mentioned).convert(ordered, text);
    } catch (DirectNames.Unsettled e) {
      return null;
    }
  }

  private static Set<String> addNames(@Nullable SqlNode node, Set<String> names) {
    if (node instanceof SqlIdentifier name) {
      names.add(Lists.last(name.names));
    } else if (node != null) {
      List<SqlNode> parts = node instanceof SqlCall call
          ? call.getOperandList()
          : node instanceof SqlNodeList list ? list : List.of();
      for (int i = 0; i < parts.size(); i++) {
        addNames(parts.get(i), names);
      }
    }
    return names;
  }

  private static Plan oneRow() {
    return new Plan.Rows(List.of(DataType.INTEGER), List.of(List.of(Literals.of(0L))));
  }

  private Supplier<Plan> table(SqlNode item) {
    if (!(item instanceof SqlJoin join)) {
      return source(name((SqlCall) item, 0), name((SqlCall) item, 1));
    }
    int start = names.width();
    Supplier<Plan> left = table(join.getLeft());
    Supplier<Plan> right = table(join.getRight());
    Term on = names.overFields(requireNonNull(join.getCondition()), start);
    Plan.JoinType type = Plan.JoinType.valueOf(join.getJoinType().name());
    return () -> JoinTranslator.translate(type, left.get(), right, on);
  }

  private Supplier<Plan> source(String registered, String alias) {
    List<String> fields = requireNonNull(sources.fieldNames().get(registered));
    List<Integer> kept = new ArrayList<>();
    for (int i = 0; mentioned != null && i < fields.size(); i++) {
      if (mentioned.contains(fields.get(i))) {
        kept.add(i);
      }
    }
    if (kept.isEmpty() || kept.size() == fields.size()) {
      names.addTable(alias, fields);
      return () -> sources.plan(registered);
    }
    names.addTable(alias, Lists.map(kept, fields::get));
    return () -> {
      Plan all = sources.plan(registered);
      return all instanceof Plan.Scan scan
          ? scan.withColumns(Lists.map(kept, scan.columns()::get))
          : new Plan.Project(all, Lists.map(kept, Exprs.fields(all.types())::get));
    };
  }

  private static String name(SqlCall alias, int operand) {
    return alias.<SqlIdentifier>operand(operand).names.get(0);
  }

  private ConvertedQuery convert(@Nullable SqlOrderBy ordered, SqlText text) {
    SqlNode where = select.getWhere();
    if (where != null) {
      filter(names.overFields(where, 0));
    }
    List<String> labels = new ArrayList<>();
    List<Integer> selected = new ArrayList<>();
    for (SqlNode item : select.getSelectList()) {
      DirectNames.require(item.getKind() == SqlKind.AS);
      selected.add(columns.size());
      columns.add(names.overFields(((SqlCall) item).operand(0), 0));
      labels.add(name((SqlCall) item, 1));
    }
    names.select(labels, List.copyOf(columns));
    boolean groups = select.getGroup() != null
        || select.getHaving() != null
        || Lists.any(columns, DirectGroups::aggregates);
    if (ordered != null) {
      ordered.orderList.forEach(key -> sortBy(SortItem.of(key)));
    }
    if (groups) {
      group();
    }
    DirectNames.require(!Lists.any(columns, DirectGroups::aggregates));
    then(input -> WindowFunction.project(input, columns));
    if (select.isDistinct()) {
      DirectNames.require(columns.size() == selected.size());
      then(input -> Grouping.translate(input, selected, List.of()));
    }
    if (ordered != null) {
      RowLimit limit = sources.limit(rowCount(ordered.offset, text), rowCount(ordered.fetch, text));
      then(input -> limit.apply(input, order));
    }
    return new ConvertedQuery(labels, rows, selected);
  }

  /** A value that is not selected becomes a further column. */
  private void sortBy(SortItem key) {
    int field = names.item(key.value());
    if (field < 0) {
      Term value = names.overSelected(key.value());
      field = columns.contains(value) ? columns.indexOf(value) : columns.size();
      if (field == columns.size()) {
        columns.add(value);
      }
    }
    // A column that is selected twice decides nothing the second time.
    int first = columns.get(field) instanceof Term.Field column ? columns.indexOf(column) : field;
    if (!Lists.any(order, earlier -> earlier.field() == first)) {
      order.add(new Plan.SortKey(first, key.descending(), key.nullsFirst()));
    }
  }

  private void group() {
    SqlNodeList keys = select.getGroup();
    DirectGroups groups =
        new DirectGroups(keys == null ? List.of() : Lists.map(keys, names::groupKey));
    columns.replaceAll(groups::overGroups);
    SqlNode having = select.getHaving();
    Term condition = having == null ? null : groups.overGroups(names.overBoth(having));
    then(groups::plan);
    if (condition != null) {
      filter(condition);
    }
  }

  private void filter(Term condition) {
    then(input -> TermTranslator.filter(input, TermTranslator.conjuncts(condition)));
  }

  private void then(UnaryOperator<Plan> step) {
    Supplier<Plan> input = rows;
    rows = () -> step.apply(input.get());
  }

  private static @Nullable Expr rowCount(@Nullable SqlNode count, SqlText text) {
    return count == null ? null : Constants.of(count, text);
  }
}
