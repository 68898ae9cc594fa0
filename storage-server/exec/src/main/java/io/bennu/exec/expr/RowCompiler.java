package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.type.ValueSize;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.functions.Call;
import io.bennu.functions.Library;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The meaning of every expression, on boxed values. {@link RowTests} has the conditions. */
final class RowCompiler implements Expr.Visitor<RowExpr> {
  static final RowCompiler INSTANCE = new RowCompiler();
  static final Batch NO_COLUMNS = new Batch(new Vector[0], 1);

  @Override
  public RowExpr field(Expr.Field field) {
    return (bindings, rows, position) -> rows.column(field.index()).box(field.type(), position);
  }

  @Override
  public RowExpr literal(Expr.Literal literal) {
    Object value = literal.value();
    return (bindings, rows, position) -> value;
  }

  @Override
  public RowExpr parameter(Expr.Parameter parameter) {
    return map(
        (bindings, rows, position) -> bindings.parameter(parameter.index()),
        value -> Values.assign(parameter.type(), value));
  }

  @Override
  public RowExpr function(Expr.Function function) {
    Call code = Library.bind(function);
    RowExpr[] operands = all(function.operands());
    return cast(
        (bindings, rows, position) ->
            code.apply(arguments(operands, bindings, rows, position), bindings),
        function.type());
  }

  @Override
  public RowExpr external(Expr.External external) {
    Function<Bindings, Expr.RowFunction> code = external.function() instanceof Expr.Restarting each
        ? Bindings.once(bindings -> each.forNewRun())
        : bindings -> external.function();
    RowExpr[] operands = all(external.operands());
    return cast(
        (bindings, rows, position) ->
            code.apply(bindings).apply(arguments(operands, bindings, rows, position)),
        external.type());
  }

  private static @Nullable Object[] arguments(
      RowExpr[] operands, Bindings bindings, Batch rows, int position) {
    @Nullable Object[] arguments = new Object[operands.length];
    for (int i = 0; i < operands.length; i++) {
      arguments[i] = operands[i].evaluate(bindings, rows, position);
    }
    return arguments;
  }

  @Override
  public RowExpr call(Expr.Call call) {
    List<Expr> operands = call.operands();
    DataType type = call.type();
    return switch (call.operator()) {
      case AND -> RowTests.junction(all(Exprs.flatten(Operator.AND, call)), false);
      case OR -> RowTests.junction(all(Exprs.alternatives(call)), true);
      case NOT -> map(RowExpr.of(operands.get(0)), value -> !(Boolean) value);
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
        RowTests.comparison(call.operator(), operands.get(0), operands.get(1));
      case IN -> RowTests.in(call);
      case IS_NULL -> RowTests.is(operands.get(0), Objects::isNull);
      case IS_NOT_NULL -> RowTests.is(operands.get(0), Objects::nonNull);
      case IS_TRUE -> RowTests.is(operands.get(0), Boolean.TRUE::equals);
      case IS_FALSE -> RowTests.is(operands.get(0), Boolean.FALSE::equals);
      case LIKE -> RowTests.like(call);
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO ->
        map(
            RowExpr.of(operands.get(0)),
            RowExpr.of(operands.get(1)),
            (left, right) -> Arithmetic.apply(call.operator(), type, left, right));
      case NEGATE ->
        map(
            RowExpr.of(operands.get(0)),
            value -> Arithmetic.apply(Operator.SUBTRACT, type, 0L, value));
      case CASE -> cast(choice(all(operands)), type);
      case COALESCE -> cast(firstValue(all(operands)), type);
      case CONCAT -> cast(concat(operands), type);
      case CAST -> cast(operands.get(0), type);
    };
  }

  /** Remembers a constant's value where it would be computed for one row after another. */
  static RowExpr oncePerRun(RowExpr constant) {
    Function<Bindings, Optional<Object>> value =
        Bindings.once(bindings -> Optional.ofNullable(constant.evaluate(bindings)));
    return (bindings, rows, position) ->
        rows.width() == 0 ? constant.evaluate(bindings) : value.apply(bindings).orElse(null);
  }

  private static RowExpr[] all(List<Expr> operands) {
    return operands.stream().map(RowExpr::of).toArray(RowExpr[]::new);
  }

  /** A parameter of the cast's own type is converted once, by the rules of CAST. */
  private static RowExpr cast(Expr operand, DataType type) {
    DataType from = operand.type();
    if (operand instanceof Expr.Parameter parameter && from.equals(type)) {
      return cast((bindings, rows, position) -> bindings.parameter(parameter.index()), type);
    } else if (type.category() == Category.TEXT && from.category() != Category.TEXT) {
      return map(RowExpr.of(operand), value -> Values.assign(type, Values.toText(from, value)));
    }
    return cast(RowExpr.of(operand), type);
  }

  private static RowExpr cast(RowExpr operand, DataType type) {
    return map(operand, value -> Values.cast(type, value));
  }

  private static RowExpr map(RowExpr operand, UnaryOperator<Object> function) {
    return (bindings, rows, position) -> {
      Object value = operand.evaluate(bindings, rows, position);
      return value == null ? null : function.apply(value);
    };
  }

  static RowExpr map(RowExpr left, RowExpr right, BinaryOperator<Object> function) {
    return (bindings, rows, position) -> {
      Object a = left.evaluate(bindings, rows, position);
      Object b = right.evaluate(bindings, rows, position);
      return a == null || b == null ? null : function.apply(a, b);
    };
  }

  private static RowExpr choice(RowExpr[] operands) {
    return (bindings, rows, position) -> {
      for (int i = 0; i + 1 < operands.length; i += 2) {
        if (operands[i].evaluate(bindings, rows, position) instanceof Boolean truth && truth) {
          return operands[i + 1].evaluate(bindings, rows, position);
        }
      }
      return operands[operands.length - 1].evaluate(bindings, rows, position);
    };
  }

  private static RowExpr firstValue(RowExpr[] operands) {
    return (bindings, rows, position) -> {
      Object value = null;
      for (int i = 0; value == null && i < operands.length; i++) {
        value = operands[i].evaluate(bindings, rows, position);
      }
      return value;
    };
  }

  private static RowExpr concat(List<Expr> operands) {
    RowExpr[] parts = all(operands);
    return (bindings, rows, position) -> {
      StringBuilder joined = null;
      for (int i = 0; i < parts.length; i++) {
        Object value = parts[i].evaluate(bindings, rows, position);
        if (value == null) {
          continue;
        }
        String text = Values.toJoinedText(operands.get(i).type(), value);
        joined = joined == null ? new StringBuilder() : joined;
        long length = (long) joined.length() + text.length();
        ValueSize.checkBuilt(JoinedText.NAME, (double) length);
        bindings.makeRoomFor(length);
        joined.append(text);
      }
      return joined == null ? null : joined.toString();
    };
  }
}
