package io.bennu.api.plan;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.type.Values;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses expressions that break the contracts of {@link Expr} and {@link Operator}. Kernels trust
 * those, and a client that is not the planner may not keep them.
 */
public final class ExprCheck {
  private ExprCheck() {}

  /** The fields are the types of the row that it reads. */
  public static void check(Expr expr, List<DataType> fields) {
    List<Expr> operands = expr.operands();
    for (int i = 0; i < operands.size(); i++) {
      check(operands.get(i), fields);
    }
    if (expr instanceof Expr.Field field) {
      require(
          alike(field.type(), typeAt(field.index(), fields)),
          "a field has another type than its input");
    } else {
      checkOwn(expr);
    }
  }

  /** Judges one node by its own type and its operands' types. */
  public static void checkOwn(Expr expr) {
    if (expr instanceof Expr.Literal literal) {
      require(
          literal.value() == null || Values.isCanonical(literal.type(), literal.value()),
          "a literal does not fit its type");
    } else if (expr instanceof Expr.Parameter parameter) {
      require(parameter.index() >= 0, "a parameter's number is negative");
    } else if (expr instanceof Expr.Call call
        && !fits(call.operator(), call.operands(), call.type())) {
      throw malformed(call.operator() + " does not fit its operands or its type");
    }
  }

  /** Likewise for one that must be a BOOLEAN. */
  public static void checkCondition(@Nullable Expr condition, List<DataType> fields) {
    if (condition != null) {
      check(condition, fields);
      require(is(condition, Category.BOOLEAN), "a condition is not a BOOLEAN");
    }
  }

  private static boolean fits(Operator operator, List<Expr> operands, DataType type) {
    int count = operands.size();
    boolean isTest = type.category() == Category.BOOLEAN;
    return switch (operator) {
      case AND, OR -> isTest && count >= 2 && all(operands, Category.BOOLEAN);
      case NOT, IS_TRUE, IS_FALSE -> isTest && count == 1 && all(operands, Category.BOOLEAN);
      case IS_NULL, IS_NOT_NULL -> isTest && count == 1;
      case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
        isTest && count == 2 && comparable(operands.get(0), operands.get(1));
      case IN ->
        isTest
            && count >= 2
            && Lists.all(
                operands.subList(1, count),
                value -> value.scalar() && comparable(operands.get(0), value));
      case LIKE -> isTest && count == 3 && all(operands, Category.TEXT);
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, NEGATE ->
        type.kind().isNumeric()
            && count == (operator == Operator.NEGATE ? 1 : 2)
            && Lists.all(operands, ExprCheck::isNumeric);
      case CASE ->
        count % 2 == 1
            && IntStream.range(0, count / 2)
                .allMatch(pair -> is(operands.get(2 * pair), Category.BOOLEAN));
      case COALESCE -> count >= 1;
      case CONCAT -> count >= 1 && type.category() == Category.TEXT;
      case CAST -> count == 1;
    };
  }

  static boolean comparable(Expr left, Expr right) {
    return isNull(left) || isNull(right) || sameFamily(left.type(), right.type());
  }

  private static boolean sameFamily(DataType left, DataType right) {
    return (left.isArray() && right.isArray())
        ? sameFamily(left.elementType(), right.elementType())
        : left.category() == right.category()
            || (left.kind().isNumeric() && right.kind().isNumeric());
  }

  /** Whether the stored values of one type can be read as the other's. */
  static boolean alike(DataType one, DataType other) {
    return one.category() == other.category()
        && one.storedAsLong() == other.storedAsLong()
        && (!one.isArray() || alike(one.elementType(), other.elementType()));
  }

  static DataType typeAt(int field, List<DataType> fields) {
    require(field >= 0 && field < fields.size(), "it reads a field that its input lacks");
    return fields.get(field);
  }

  private static boolean all(List<Expr> operands, Category category) {
    return Lists.all(operands, operand -> is(operand, category));
  }

  static boolean is(Expr expr, Category category) {
    return expr.type().category() == category || isNull(expr);
  }

  static boolean isNumeric(Expr expr) {
    return expr.type().kind().isNumeric() || isNull(expr);
  }

  private static boolean isNull(Expr expr) {
    return expr instanceof Expr.Literal literal && literal.value() == null;
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw malformed(otherwise);
    }
  }

  static BennuException malformed(String problem) {
    return SqlError.PROTOCOL_VIOLATION.with(
        "The request is not well-formed: " + problem + ". Use a driver of the database's version.");
  }
}
