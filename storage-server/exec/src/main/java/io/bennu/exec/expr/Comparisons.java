package io.bennu.exec.expr;

import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.StoredForm;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** The order of boxed values, and the algebra of the six comparison operators. */
public final class Comparisons {
  private Comparisons() {}

  /** Whether the comparison is true of two values that compare as {@code order}. */
  static boolean holds(Operator operator, int order) {
    return switch (operator) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
      default -> throw new IllegalArgumentException(operator + " is not a comparison");
    };
  }

  static int compare(Object left, DataType leftType, Object right, DataType rightType) {
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    } else if (left instanceof Double || right instanceof Double) {
      return Long.compare(floating(left, rightType), floating(right, leftType));
    } else if (left instanceof Number) {
      return exact(left).compareTo(exact(right));
    } else if (left instanceof String a) {
      String b = (String) right;
      return leftType.kind() == TypeKind.CHAR || rightType.kind() == TypeKind.CHAR
          ? compareCodePoints(Values.withoutPadding(a), Values.withoutPadding(b))
          : compareCodePoints(a, b);
    } else if (left instanceof Instant a) {
      return a.compareTo((Instant) right);
    } else if (left instanceof Boolean a) {
      return a.compareTo((Boolean) right);
    } else if (left instanceof UUID a) {
      return a.toString().compareTo(right.toString());
    } else if (left instanceof List<?> a) {
      return compareArrays(a, leftType.elementType(), (List<?>) right, rightType.elementType());
    }
    return Arrays.compareUnsigned((byte[]) left, (byte[]) right);
  }

  private static int compareArrays(List<?> a, DataType aType, List<?> b, DataType bType) {
    for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
      Object x = a.get(i);
      Object y = b.get(i);
      int order =
          x == null || y == null ? Boolean.compare(x != null, y != null) : compare(x, aType, y, bType);
      if (order != 0) {
        return order;
      }
    }
    return a.size() - b.size();
  }

  /** The stored form of a number that meets a floating-point value of the given type. */
  static long floating(Object value, DataType met) {
    Number number = (Number) value;
    boolean single = !(value instanceof Double) && met.kind().signed() == TypeKind.FLOAT;
    return StoredForm.fromDouble(single ? number.floatValue() : number.doubleValue());
  }

  static BigDecimal exact(Object number) {
    return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
  }

  private static int compareCodePoints(String a, String b) {
    for (int i = 0, common = Math.min(a.length(), b.length()); i < common; i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return a.length() - b.length();
  }

  /** A parameter's value as given, or else converted to the widest type of its family. */
  static Object inFamily(DataType type, Object value) {
    return switch (type.category()) {
      case INTEGER, DECIMAL ->
        value instanceof Number ? value : Values.assign(DataType.DECIMAL, value);
      case FLOATING -> value instanceof Number ? value : Values.assign(type, value);
      case TEMPORAL -> value instanceof Instant ? value : Values.assign(DataType.TIMESTAMP, value);
      case TEXT -> Values.assign(DataType.VARCHAR, value);
      case BINARY -> Values.assign(DataType.VARBINARY, value);
      case BOOLEAN, UUID -> Values.assign(type, value);
      case ARRAY ->
        value instanceof List<?> elements
            ? Values.mapElements(elements, each -> inFamily(type.elementType(), each))
            : Values.assign(type, value);
    };
  }

  /** Whether comparing the stored forms of two types compares their values. */
  static boolean sameStoredForm(DataType a, DataType b) {
    if (a.isArray() && b.isArray()) {
      return sameStoredForm(a.elementType(), b.elementType());
    }
    return a.category() == b.category()
        && a.storedAsLong() == b.storedAsLong()
        && (!a.storedAsLong() || a.scale() == b.scale())
        && (a.kind() == TypeKind.CHAR) == (b.kind() == TypeKind.CHAR);
  }
}
