package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/** Copies one SELECT, without its ORDER BY and LIMIT, into the form that Calcite is given. */
final class SelectClause {
  private final SqlText text;
  private final ExpressionRewriter expressions;
  private final Scope scope;
  private final List<SqlNode> items = new ArrayList<>();

  /** The scope holds the items of its FROM. */
  SelectClause(SqlText text, ExpressionRewriter expressions, Scope scope) {
    this.text = text;
    this.expressions = expressions;
    this.scope = scope;
  }

  SqlNode rewrite(SqlSelect select, @Nullable SqlNode tables) {
    for (SqlNode node : select.getWindowList()) {
      SqlWindow window = (SqlWindow) node;
      scope.addWindow(
          Objects.requireNonNull(window.getDeclName()), WindowSpec.of(window, scope, text));
    }
    select.getSelectList().forEach(this::addItem);
    SqlSelect copy = Trees.select(items, tables, condition(select.getWhere(), Clause.WHERE));
    for (SqlNode item : select.getSelectList()) {
      if (item.getKind() == SqlKind.AS) {
        scope.addSelectAlias(alias(item));
      }
    }
    copy.setOperand(0, select.getOperandList().get(0)); // DISTINCT or ALL.
    SqlNodeList group = select.getGroup();
    SqlCall sets = null;
    if (group != null) {
      sets = GroupingSets.areIn(group) ? GroupingSets.of(group, this::keyOfSets) : null;
      List<SqlNode> keys = sets == null ? Lists.map(group, this::key) : sets.getOperandList();
      copy.setGroupBy(Trees.list(keys));
      Trees.names(Lists.map(keys, key -> selected(key).orElse(key))).forEach(scope::addGrouped);
    }
    SqlNode having = condition(select.getHaving(), Clause.HAVING);
    copy.setHaving(sets == null ? having : Trees.allTrue(sets.getParserPosition(), sets, having));
    return copy;
  }

  private SqlNode key(SqlNode written) {
    SqlNode key = expressions.positionOrValue(written, scope, Clause.GROUP_BY);
    if (selected(key).filter(SelectClause::hasWindow).isPresent()) {
      throw Clause.GROUP_BY.misplacedWindow(text.at(written));
    }
    return key;
  }

  /** The keys of sets also stand in HAVING, where Calcite reads no positions or aliases. */
  private SqlNode keyOfSets(SqlNode written) {
    SqlNode key = key(written);
    if (key instanceof SqlNumericLiteral && selected(key).isEmpty()) {
      throw SqlError.INVALID_SQL.with("The number" + text.at(key)
          + " is not the position of a selected column. They count from 1.");
    }
    return selected(key).orElse(key);
  }

  /** The select item that a key names by its position or its alias. */
  private Optional<SqlNode> selected(SqlNode key) {
    if (key instanceof SqlNumericLiteral number) {
      int position = number.intValue(true);
      return position > 0 && position <= items.size()
          ? Optional.of(Trees.unaliased(items.get(position - 1)))
          : Optional.empty();
    } else if (key instanceof SqlIdentifier name && scope.isOnlySelectAlias(name)) {
      return items.stream()
          .filter(item -> name.getSimple().equals(alias(item)))
          .findFirst()
          .map(Trees::unaliased);
    }
    return Optional.empty();
  }

  private static String alias(SqlNode item) {
    return item.getKind() == SqlKind.AS
        ? ((SqlCall) item).<SqlIdentifier>operand(1).getSimple()
        : "";
  }

  private static boolean hasWindow(SqlNode node) {
    return node instanceof SqlCall call
        && (call.getOperator() instanceof WindowFunction
            || Lists.any(call.getOperandList(), SelectClause::hasWindow));
  }

  private void addItem(SqlNode item) {
    if (Trees.isStar(item)) {
      items.addAll(scope.star((SqlIdentifier) item));
      return;
    }
    String label;
    if (item.getKind() == SqlKind.AS) {
      label = alias(item);
    } else {
      label = item instanceof SqlIdentifier name ? Lists.last(name.names) : text.label(item);
    }
    items.add(Trees.alias(expressions.rewrite(Trees.unaliased(item), scope, Clause.SELECT), label));
  }

  private @Nullable SqlNode condition(@Nullable SqlNode condition, Clause clause) {
    return condition == null ? null : expressions.condition(condition, scope, clause);
  }
}
