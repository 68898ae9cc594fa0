package io.bennu.exec;

import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Evaluates expressions in the plainest way, sharing only the API's casts with the product. */
final class NaiveExprs {
  private final Object[] parameters;

  NaiveExprs(Object[] parameters) {
    this.parameters = parameters.clone();
  }

  boolean holds(Expr condition, List<Object> row) {
    return condition == null || (evaluate(condition, row) instanceof Boolean truth && truth);
  }

  Object evaluate(Expr expr, List<Object> row) {
    if (expr instanceof Expr.Field field) {
      return row.get(field.index());
    } else if (expr instanceof Expr.Literal literal) {
      return literal.value();
    } else if (expr instanceof Expr.Parameter parameter) {
      return parameters[parameter.index()];
    }
    Object value = call((Expr.Call) expr, row);
    return value == null ? null : Values.cast(expr.type(), value);
  }

  private Object call(Expr.Call call, List<Object> row) {
    List<Expr> operands = call.operands();
    Stream<Object> lazily = operands.stream().map(operand -> evaluate(operand, row));
    return switch (call.operator()) {
      case AND, OR -> junction(operands, call.operator() == Operator.OR, row);
      case IN ->
        junction(
            operands.stream()
                .skip(1)
                .map(value -> Build.test(Operator.EQUAL, operands.get(0), value))
                .toList(),
            true,
            row);
      case COALESCE -> lazily.filter(Objects::nonNull).findFirst().orElse(null);
      case CASE -> {
        int branch = 0;
        while (branch + 1 < operands.size() && !holds(operands.get(branch), row)) {
          branch += 2;
        }
        yield evaluate(operands.get(Math.min(branch + 1, operands.size() - 1)), row);
      }
      case IS_NULL -> evaluate(operands.get(0), row) == null;
      case IS_NOT_NULL -> evaluate(operands.get(0), row) != null;
      case IS_TRUE -> holds(operands.get(0), row);
      case IS_FALSE -> holds(Build.test(Operator.NOT, operands.get(0)), row);
      case CONCAT -> concat(operands, lazily.toList());
      default -> {
        List<Object> values = lazily.toList();
        yield values.contains(null) ? null : strict(call, values);
      }
    };
  }

  private Boolean junction(List<Expr> terms, boolean deciding, List<Object> row) {
    Boolean result = !deciding;
    for (Expr term : terms) {
      Boolean value = (Boolean) evaluate(term, row);
      if (value == null) {
        result = null;
      } else if (value == deciding) {
        return value;
      }
    }
    return result;
  }

  private static String concat(List<Expr> operands, List<Object> values) {
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) instanceof String text) {
        DataType type = operands.get(i).type();
        long padding =
            type.kind() == TypeKind.CHAR ? type.precision() - text.codePoints().count() : 0;
        parts.add(text + " ".repeat((int) padding));
      }
    }
    return parts.isEmpty() ? null : String.join("", parts);
  }

  private static Object strict(Expr.Call call, List<Object> values) {
    Object a = values.get(0);
    Object b = values.get(values.size() - 1);
    IntSupplier order = () ->
        compare(a, call.operands().get(0).type(), b, call.operands().get(1).type());
    return switch (call.operator()) {
      case NOT -> !(Boolean) a;
      case CAST -> a;
      case LIKE -> like((String) a, (String) values.get(1), (String) b);
      case EQUAL -> order.getAsInt() == 0;
      case NOT_EQUAL -> order.getAsInt() != 0;
      case LESS -> order.getAsInt() < 0;
      case LESS_OR_EQUAL -> order.getAsInt() <= 0;
      case GREATER -> order.getAsInt() > 0;
      case GREATER_OR_EQUAL -> order.getAsInt() >= 0;
      case NEGATE -> arithmetic(Operator.SUBTRACT, call.type(), 0L, a);
      default -> arithmetic(call.operator(), call.type(), a, b);
    };
  }

  private static boolean like(String text, String pattern, String escape) {
    StringBuilder regex = new StringBuilder();
    Iterator<String> characters =
        pattern.codePoints().mapToObj(Character::toString).iterator();
    while (characters.hasNext()) {
      String next = characters.next();
      regex.append(
          next.equals(escape)
              ? Pattern.quote(characters.next())
              : next.equals("%") ? ".*" : next.equals("_") ? "." : Pattern.quote(next));
    }
    return Pattern.compile(regex.toString(), Pattern.DOTALL).matcher(text).matches();
  }

  static BigDecimal decimal(Object number) {
    return new BigDecimal(number.toString());
  }

  static int compare(Object a, DataType aType, Object b, DataType bType) {
    if (a instanceof Double || b instanceof Double) {
      return Double.compare(rounded(a, bType) + 0.0, rounded(b, aType) + 0.0);
    } else if (a instanceof Number) {
      return decimal(a).compareTo(decimal(b));
    } else if (a instanceof String x && b instanceof String y) {
      UnaryOperator<String> trim =
          text -> aType.kind() == TypeKind.CHAR || bType.kind() == TypeKind.CHAR
              ? text.replaceAll(" +\\z", "")
              : text;
      return Arrays.compare(
          trim.apply(x).codePoints().toArray(), trim.apply(y).codePoints().toArray());
    } else if (a instanceof byte[] x) {
      return Arrays.compareUnsigned(x, (byte[]) b);
    }
    return a instanceof Instant x
        ? x.compareTo((Instant) b)
        : Boolean.compare((Boolean) a, (Boolean) b);
  }

  private static double rounded(Object number, DataType met) {
    return number instanceof Double || met.kind().signed() != TypeKind.FLOAT
        ? Double.parseDouble(number.toString())
        : Float.parseFloat(number.toString());
  }

  static Object arithmetic(Operator operator, DataType type, Object left, Object right) {
    DataType working = type.category() == Category.DECIMAL ? DataType.DECIMAL : type;
    boolean exact = working.equals(DataType.DECIMAL) && left instanceof BigDecimal;
    Number a = (Number) (exact ? left : Values.cast(working, left));
    Number b = (Number) Values.cast(working, right);
    if ((operator == Operator.DIVIDE || operator == Operator.MODULO)
        && compare(b, working, 0L, working) == 0) {
      throw SqlError.DIVISION_BY_ZERO.with("zero");
    }
    if (a instanceof Double x && b instanceof Double y) {
      double result = Map.of(
              Operator.ADD,
              x + y,
              Operator.SUBTRACT,
              x - y,
              Operator.MULTIPLY,
              x * y,
              Operator.DIVIDE,
              x / y)
          .getOrDefault(operator, x % y);
      if (Double.isInfinite(result) && Double.isFinite(x) && Double.isFinite(y)) {
        throw SqlError.OUT_OF_RANGE.with("overflow");
      }
      return result;
    }
    BigDecimal x = decimal(a);
    BigDecimal y = decimal(b);
    return switch (operator) {
      case ADD -> x.add(y);
      case SUBTRACT -> x.subtract(y);
      case MULTIPLY -> x.multiply(y);
      case MODULO -> x.remainder(y);
      default ->
        a instanceof Long
            ? x.divideToIntegralValue(y)
            : x.divide(y, new MathContext(99, RoundingMode.DOWN));
    };
  }
}
