package io.bennu.exec.explain;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.Values;
import io.bennu.exec.expr.Arithmetic;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Exprs;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes expressions as SQL, with names for fields and any known values for parameters. */
final class ExprText implements Expr.Visitor<String> {
  private static final int MAX_LISTED = 10;
  private static final int MAX_NAME = 200;

  private final List<String> names;
  private final @Nullable Bindings bindings;

  ExprText(List<String> names, @Nullable Bindings bindings) {
    this.names = names;
    this.bindings = bindings;
  }

  String of(Expr expr) {
    return expr.accept(this);
  }

  /** Joins the first few items, and counts the rest. */
  static <T> String some(List<T> items, Function<T, String> text, String separator) {
    String first =
        items.stream().limit(MAX_LISTED).map(text).collect(Collectors.joining(separator));
    int more = items.size() - MAX_LISTED;
    return more > 0 ? first + separator + "... " + more + " more" : first;
  }

  /** What a computed column is called above its operator. Cut short, since names nest. */
  String nameOf(Expr expr) {
    String text = of(expr);
    String name = text.length() > MAX_NAME ? text.substring(0, MAX_NAME) + "..." : text;
    return precedence(expr) == Integer.MAX_VALUE ? name : "(" + name + ")";
  }

  @Override
  public String field(Expr.Field field) {
    return names.get(field.index());
  }

  @Override
  public String literal(Expr.Literal literal) {
    return Values.toSql(literal.value());
  }

  @Override
  public String parameter(Expr.Parameter parameter) {
    return bindings == null ? "?" : Values.toSql(bindings.parameter(parameter.index()));
  }

  @Override
  public String function(Expr.Function function) {
    return function(function.name(), function.operands());
  }

  @Override
  public String external(Expr.External external) {
    return function(external.name(), external.operands());
  }

  private String function(String name, List<Expr> operands) {
    return name + "(" + some(operands, this::of, ", ") + ")";
  }

  @Override
  public String call(Expr.Call call) {
    List<Expr> operands = call.operands();
    Expr first = operands.get(0);
    String symbol = Arithmetic.symbol(call.operator());
    Function<Expr, String> inner =
        operand -> precedence(operand) <= precedence(call) ? "(" + of(operand) + ")" : of(operand);
    return switch (call.operator()) {
      case AND, OR -> some(Exprs.flatten(call.operator(), call), inner, " " + symbol + " ");
      case NOT -> "NOT " + inner.apply(first);
      case NEGATE -> "-" + inner.apply(first);
      case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_FALSE -> inner.apply(first) + " " + symbol;
      case IN -> inner.apply(first) + function(" IN ", operands.subList(1, operands.size()));
      case LIKE -> {
        String escape = of(operands.get(2));
        yield some(operands.subList(0, 2), inner, " LIKE ")
            + (escape.equals("'\\'") ? "" : " ESCAPE " + escape);
      }
      case CAST -> "CAST(" + of(first) + " AS " + call.type() + ")";
      case COALESCE -> function(symbol, operands);
      case CASE -> {
        StringBuilder text = new StringBuilder("CASE");
        for (int i = 0; i + 1 < operands.size(); i += 2) {
          text.append(" WHEN ").append(of(operands.get(i)));
          text.append(" THEN ").append(of(operands.get(i + 1)));
        }
        yield text + " ELSE " + of(operands.get(operands.size() - 1)) + " END";
      }
      default -> some(operands, inner, " " + symbol + " ");
    };
  }

  private static int precedence(Expr expr) {
    if (!(expr instanceof Expr.Call call)) {
      return Integer.MAX_VALUE;
    }
    return switch (call.operator()) {
      case AND, OR -> 1;
      case NOT -> 2;
      case ADD, SUBTRACT, CONCAT -> 4;
      case MULTIPLY, DIVIDE, MODULO -> 5;
      case NEGATE -> 6;
      case CASE, CAST, COALESCE -> Integer.MAX_VALUE;
      default -> 3;
    };
  }
}
