package io.bennu.planner.bind;

import io.bennu.api.Lists;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.parser.PlainOperator;
import io.bennu.parser.SqlLimits;
import io.bennu.parser.SqlText;
import io.bennu.planner.bind.Calls.Meaning;
import io.bennu.planner.expr.Comparisons;
import io.bennu.planner.expr.Exprs;
import io.bennu.planner.expr.LibraryCalls;
import io.bennu.planner.expr.Literals;
import io.bennu.planner.expr.Operators;
import io.bennu.planner.expr.Types;
import io.bennu.planner.function.Functions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlPostfixOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/** Says what comparisons, BETWEEN, IN and LIKE mean, for single values and for row values. */
final class Predicates {
  private final SqlText text;

  Predicates(SqlText text) {
    this.text = text;
  }

  Optional<Meaning> describe(SqlCall call) {
    return switch (call.getKind()) {
      case IN -> Optional.of(in(call));
      case NOT_IN ->
        Optional.of(
            negation(PlainOperator.IN.createCall(call.getParserPosition(), call.getOperandList())));
      case SOME, ALL -> Optional.of(quantified(call));
      case BETWEEN -> Optional.of(between(call));
      case LIKE, SIMILAR -> Optional.of(like(call));
      case IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM -> Optional.of(distinct(call));
      default ->
        Operators.comparison(call.getKind())
            .map(operator -> comparison(operator, call))
            .or(() -> isJson(call));
    };
  }

  private static Optional<Meaning> isJson(SqlCall call) {
    String name = call.getOperator().getName();
    if (!(call.getOperator() instanceof SqlPostfixOperator) || !name.contains(" JSON ")) {
      return Optional.empty();
    }
    String kind = name.substring(name.lastIndexOf(' ') + 1);
    boolean any = kind.equals("VALUE");
    return Optional.of(new Meaning(
        List.of(name),
        call.getOperandList(),
        x -> Comparisons.compare(
            any == name.contains(" NOT ") ? Operator.EQUAL : Operator.NOT_EQUAL,
            LibraryCalls.build("JSON_KIND", x),
            Literals.of(any ? "NONE" : kind))));
  }

  private Meaning distinct(SqlCall call) {
    int width = width(call);
    return new Meaning(List.of(call.getKind(), width), rows(call.getOperandList(), width), x -> {
      Expr same = Exprs.and(IntStream.range(0, width)
          .mapToObj(i -> Comparisons.same(x.get(i), x.get(width + i)))
          .toList());
      return call.getKind() == SqlKind.IS_DISTINCT_FROM ? Operators.not(same) : same;
    });
  }

  private static Meaning negation(SqlNode operand) {
    return new Meaning(List.of(SqlKind.NOT), List.of(operand), x -> Operators.not(x.get(0)));
  }

  private Meaning comparison(Operator operator, SqlCall call) {
    List<Integer> widths = widths(call);
    boolean orders = operator != Operator.EQUAL && operator != Operator.NOT_EQUAL;
    return new Meaning(
        List.of(operator, widths),
        orders ? unevenRows(call) : rows(call.getOperandList(), widths.get(0)),
        x -> Comparisons.comparePrefixes(operator, row(x, 0, widths), row(x, 1, widths)));
  }

  private Meaning between(SqlCall call) {
    SqlOperator operator = call.getOperator();
    List<Integer> widths = widths(call);
    return new Meaning(List.of(operator.getName(), widths), unevenRows(call), x -> {
      Expr within = within(row(x, 0, widths), row(x, 1, widths), row(x, 2, widths));
      if (PlainOperator.isSymmetric(operator)) {
        within = Exprs.or(
            List.of(within, within(row(x, 0, widths), row(x, 2, widths), row(x, 1, widths))));
      }
      return PlainOperator.isNegated(operator) ? Operators.not(within) : within;
    });
  }

  private static Expr within(List<Expr> value, List<Expr> low, List<Expr> high) {
    return Exprs.and(List.of(
        Comparisons.comparePrefixes(Operator.GREATER_OR_EQUAL, value, low),
        Comparisons.comparePrefixes(Operator.LESS_OR_EQUAL, value, high)));
  }

  /** A list of plain values is kept from Calcite, whose time for it would grow too fast. */
  private Meaning in(SqlCall call) {
    int width = width(call);
    List<SqlNode> items = rows(call.<SqlNodeList>operand(1), width);
    List<SqlNode> operands = new ArrayList<>(Trees.row(call.operand(0)));
    if (Lists.all(items, Constants::isPlain)) {
      List<Expr> values = Lists.map(items, item -> Constants.of(item, text));
      return new Meaning(
          List.of(SqlKind.IN, width, values), operands, x -> Comparisons.in(x, values));
    }
    operands.addAll(items);
    return new Meaning(
        List.of(SqlKind.IN, width),
        operands,
        x -> Comparisons.in(x.subList(0, width), x.subList(width, x.size())));
  }

  private Meaning quantified(SqlCall call) {
    SqlQuantifyOperator quantifier = (SqlQuantifyOperator) call.getOperator();
    Operator operator = Operators.comparison(quantifier.comparisonKind).orElseThrow();
    List<SqlNode> operands = new ArrayList<>(call.<SqlNodeList>operand(1));
    operands.add(0, call.operand(0));
    return new Meaning(List.of(quantifier.getName()), operands, x -> {
      Expr only = x.get(1);
      boolean isArray =
          only.type().isArray() || (only instanceof Expr.Parameter && Types.isOpen(only));
      if (x.size() == 2 && isArray && !x.get(0).type().isArray()) {
        return call.getKind() == SqlKind.ALL
            ? Operators.not(Comparisons.any(Comparisons.opposite(operator), x.get(0), only))
            : Comparisons.any(operator, x.get(0), only);
      }
      List<Expr> terms = x.stream()
          .skip(1)
          .map(item -> Comparisons.compare(operator, x.get(0), item))
          .toList();
      return call.getKind() == SqlKind.ALL ? Exprs.and(terms) : Exprs.or(terms);
    });
  }

  private Meaning like(SqlCall call) {
    SqlOperator operator = call.getOperator();
    List<SqlNode> operands = call.getOperandList();
    if (PlainOperator.isNegated(operator)) {
      SqlOperator plain =
          new PlainOperator(operator.getName().substring("NOT ".length()), call.getKind());
      return negation(plain.createCall(call.getParserPosition(), operands));
    } else if (call.getKind() == SqlKind.SIMILAR) {
      return new Meaning(List.of(SqlKind.SIMILAR), operands, x -> LibraryCalls.build("SIMILAR", x));
    }
    boolean ignoreCase = operator.getName().equals("ILIKE");
    if (operands.size() == 3 && !(operands.get(2) instanceof SqlCharStringLiteral)) {
      return new Meaning(List.of(operator.getName()), operands, x -> Functions.like(x, ignoreCase));
    }
    // Read here, so that ESCAPE '' is not NULL in Phoenix mode.
    Expr escape = Literals.of(
        operands.size() == 2
            ? "\\"
            : ((SqlCharStringLiteral) operands.get(2)).getValueAs(String.class));
    return new Meaning(
        List.of(operator.getName(), escape),
        operands.subList(0, 2),
        x -> Functions.like(List.of(x.get(0), x.get(1), escape), ignoreCase));
  }

  private static int width(SqlCall call) {
    return widths(call).get(0);
  }

  /** The values of rows, end to end. */
  private List<SqlNode> rows(List<SqlNode> rows, int width) {
    List<SqlNode> values = new ArrayList<>();
    for (SqlNode node : rows) {
      List<SqlNode> row = Trees.row(node);
      if (width > 1 && node.isA(SqlKind.QUERY)) {
        throw text.unsupported("Comparing a row value with a subquery, other than by IN,", node);
      } else if (row.size() != width) {
        throw SqlError.TYPE_MISMATCH.with(
            "A row of %d values%s cannot be compared with a row of %d."
                .formatted(row.size(), text.at(node), width));
      }
      values.addAll(row);
    }
    return values;
  }

  private static List<Integer> widths(SqlCall call) {
    SqlLimits.DEPTH.check(2L * Trees.row(call.operand(0)).size()); // Each nests an AND in an OR.
    return Lists.map(call.getOperandList(), row -> Trees.row(row).size());
  }

  /** The values of a call's rows, which may differ in length, end to end. */
  private List<SqlNode> unevenRows(SqlCall call) {
    List<SqlNode> rows = call.getOperandList();
    if (Lists.any(rows, row -> row.isA(SqlKind.QUERY))) {
      return rows(rows, width(call));
    }
    List<SqlNode> values = new ArrayList<>();
    rows.forEach(row -> values.addAll(Trees.row(row)));
    return values;
  }

  private static List<Expr> row(List<Expr> values, int index, List<Integer> widths) {
    int start = 0;
    for (int i = 0; i < index; i++) {
      start += widths.get(i);
    }
    return values.subList(start, start + widths.get(index));
  }
}
