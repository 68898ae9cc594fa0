package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.parser.PlainOperator;
import io.bennu.parser.SqlLimits;
import io.bennu.parser.SqlText;
import io.bennu.parser.StatementSize;
import io.bennu.planner.PlanningContext;
import io.bennu.planner.calcite.OpaqueOperator;
import io.bennu.planner.changes.ChangesTable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;

/**
 * Copies an expression into the form that Calcite is given. Columns stay as they are, and all else
 * becomes an {@link OpaqueOperator} or an {@link OpaqueAggregate}.
 */
final class ExpressionRewriter {
  private final SqlText text;
  private final Calls calls;
  private final SubqueryRewriter subqueries;
  private final Map<List<Object>, SqlOperator> operators = new HashMap<>();
  private int borders;
  private int halfLevels;
  private int size;

  ExpressionRewriter(
      SqlText text, int parameterCount, PlanningContext context, QueryRewriter queries) {
    this.text = text;
    this.calls = new Calls(text, parameterCount, context);
    this.subqueries = new SubqueryRewriter(text, queries);
  }

  /** Runs a step that is one level deeper in the statement. */
  SqlNode nested(Supplier<SqlNode> step) {
    return nested(2, step);
  }

  private SqlNode nested(int halves, Supplier<SqlNode> step) {
    halfLevels += halves;
    SqlLimits.DEPTH.check((halfLevels + 1) / 2);
    if (++size > SqlLimits.REPEATED_TERMS.most() && size > StatementSize.mostTerms()) {
      throw SqlLimits.REPEATED_TERMS.exceeded();
    }
    StatementSize.addTerms(1);
    SqlNode result = step.get();
    halfLevels -= halves;
    return result;
  }

  OuterColumns newOuterColumns() {
    return new OuterColumns("$SUBQUERY" + borders++);
  }

  SqlNode condition(SqlNode node, Scope scope, Clause clause) {
    List<SqlNode> terms =
        node.getKind() == SqlKind.AND ? Trees.flatten((SqlCall) node) : List.of(node);
    return OpaqueOperator.ALL_TRUE.createCall(
        node.getParserPosition(), rewriteAll(terms, scope, clause));
  }

  /** A key of GROUP BY or ORDER BY, where a number is the position of a selected column. */
  SqlNode positionOrValue(SqlNode key, Scope scope, Clause clause) {
    if (!(key instanceof SqlNumericLiteral number)) {
      return rewrite(key, scope, clause);
    } else if (!number.isInteger() || number.getValueAs(BigDecimal.class).precision() > 9) {
      throw SqlError.INVALID_SQL.with(
          text.label(key) + text.at(key) + " is not the position of a selected column.");
    }
    return key;
  }

  SqlNode rewrite(SqlNode node, Scope scope, Clause clause) {
    if (node instanceof SqlIdentifier name && !Calls.isBareCall(name)) {
      if (name.isStar()) {
        throw SqlError.SYNTAX.with("Syntax error" + text.at(node) + ": did not expect *.");
      }
      return scope.column(name, clause);
    }
    // Arithmetic takes little stack, and a sum over a wide row has hundreds of terms.
    return nested(node.isA(SqlKind.BINARY_ARITHMETIC) ? 1 : 2, () -> {
      SqlNode structural =
          node instanceof SqlCall call ? structural(call, scope, clause).orElse(null) : null;
      return structural == null ? opaque(node, scope, clause) : structural;
    });
  }

  List<SqlNode> rewriteAll(List<SqlNode> nodes, Scope scope, Clause clause) {
    return Lists.map(nodes, node -> rewrite(node, scope, clause));
  }

  /** Types expressions without Calcite. Empty if one holds a subquery or an outer column. */
  Optional<List<Expr>> values(List<SqlNode> nodes, Scope scope) {
    return values(nodes, scope, false);
  }

  /** The same, but it takes a subquery that gives one value and reads no outer column. */
  Optional<List<Expr>> fixedValues(List<SqlNode> nodes, Scope scope) {
    return values(nodes, scope, true);
  }

  private Optional<List<Expr>> values(List<SqlNode> nodes, Scope scope, boolean queries) {
    List<Expr> values = new ArrayList<>(nodes.size());
    for (SqlNode node : nodes) {
      Optional<Expr> value = Constants.isPlain(node)
          ? Optional.of(Constants.of(node, text))
          : value(rewrite(node, scope, Clause.VALUES), queries).map(TermTranslator::bounded);
      if (value.isEmpty()) {
        return Optional.empty();
      }
      values.add(value.get());
    }
    return Optional.of(values);
  }

  private Optional<Expr> value(SqlNode rewritten, boolean queries) {
    if (rewritten instanceof SqlIdentifier name) {
      throw SqlError.UNKNOWN_COLUMN.with("Column " + name + text.at(name)
          + " cannot be read here. If it is meant as text, put it in single quotes.");
    }
    SqlCall call = (SqlCall) rewritten;
    if (call.getOperator() instanceof Subquery subquery) {
      return queries && call.operandCount() == 0 ? subquery.fixedValue() : Optional.empty();
    } else if (call.getOperator() instanceof OuterColumns.Read) {
      return Optional.empty();
    }
    List<Expr> operands = new ArrayList<>();
    call.getOperandList().forEach(operand -> value(operand, queries).ifPresent(operands::add));
    return operands.size() < call.operandCount()
        ? Optional.empty()
        : Optional.of(((OpaqueOperator) call.getOperator()).builder().build(operands));
  }

  private SqlNode opaque(SqlNode node, Scope scope, Clause clause) {
    Calls.Meaning meaning = calls.describe(node, scope);
    return operator(
            meaning.identity(),
            name -> meaning.branches()
                ? new OpaqueOperator.Choice(name, meaning.builder())
                : new OpaqueOperator(name, meaning.stable(), meaning.builder()))
        .createCall(node.getParserPosition(), rewriteAll(meaning.operands(), scope, clause));
  }

  /** One operator for each identity, so that Calcite finds the expressions that are the same. */
  private SqlOperator operator(List<Object> identity, Function<String, SqlOperator> named) {
    return operators.computeIfAbsent(identity, key -> named.apply("$" + operators.size()));
  }

  /** Empty for a call that is a plain function of its operands. */
  private Optional<SqlNode> structural(SqlCall call, Scope scope, Clause clause) {
    String name = call.getOperator().getName();
    if (call.getKind() == SqlKind.AND) {
      return Optional.of(condition(call, scope, clause));
    } else if (call.getKind() == SqlKind.OVER) {
      return Optional.of(window(call, scope, clause));
    } else if (FunctionCall.isClause(call) || AggregateForm.isAggregate(name)) {
      return Optional.of(aggregate(call, scope, clause));
    } else if (isGrouping(name)) {
      return Optional.of(grouping(FunctionCall.of(call, text), scope, clause));
    } else if (name.equals(ChangesTable.CHANGE_POSITION)) {
      SqlNode row = Trees.call(PlainOperator.TABLE, call);
      SqlNode all = SqlIdentifier.star(call.getParserPosition());
      return subqueries.rewrite(Trees.select(List.of(all), row, null), scope, clause);
    } else if (RowFunctions.isOne(name)) {
      return Optional.of(scope.column(RowFunctions.column(call, scope, text), clause));
    } else if (WindowForm.needsWindow(name)) {
      throw FunctionCall.of(call, text).invalid("needs OVER, as in OVER (ORDER BY ...)", text);
    }
    return subqueries.rewrite(call, scope, clause);
  }

  static boolean isGrouping(String function) {
    return function.equals("GROUPING") || function.equals("GROUPING_ID");
  }

  private SqlNode window(SqlCall over, Scope scope, Clause clause) {
    clause.checkWindow(over, text);
    WindowForm form = new WindowForm(
        FunctionCall.of(over.operand(0), text), WindowSpec.of(over.operand(1), scope, text), text);
    return operator(form.identity(), name -> new WindowFunction(name, form, () -> text.at(over)))
        .createCall(over.getParserPosition(), rewriteAll(form.operands(), scope, Clause.WINDOW));
  }

  /**
   * An aggregate that reads only columns of enclosing queries belongs to the innermost of those.
   */
  private SqlNode aggregate(SqlCall call, Scope scope, Clause clause) {
    AggregateForm form = AggregateForm.of(FunctionCall.of(call, text), text);
    Optional<Scope.Border> border = scope.borderTo(Trees.names(form.operands()));
    if (border.isPresent()) {
      return border.get().columns().read(aggregate(call, border.get().scope(), Clause.SELECT));
    }
    clause.checkAggregate(call, text);
    return operator(form.identity(), name -> new Grouping.Summary(name, form))
        .createCall(call.getParserPosition(), rewriteAll(form.operands(), scope, Clause.AGGREGATE));
  }

  private SqlNode grouping(FunctionCall call, Scope scope, Clause clause) {
    clause.checkAggregate(call.written(), text);
    call.requireArguments(1, Grouping.MOST_FLAGS, text);
    Supplier<BennuException> notGrouped = () -> call.invalid("takes only keys of GROUP BY", text);
    return operator(List.of(SqlKind.GROUPING), name -> new Grouping.Flags(name, notGrouped))
        .createCall(
            call.written().getParserPosition(),
            rewriteAll(call.arguments(), scope, Clause.AGGREGATE));
  }
}
