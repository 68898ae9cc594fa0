package io.bennu.api.type;

import io.bennu.api.error.SqlError;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * The order of canonical values of one family, as {@link io.bennu.api.plan.Operator} defines it.
 */
public final class ValueOrder {
  private ValueOrder() {}

  public static int compare(Object left, DataType leftType, Object right, DataType rightType) {
    if (left instanceof Long a && right instanceof Long b) {
      return Long.compare(a, b);
    } else if (left instanceof Number && right instanceof Number) {
      return left instanceof Double || right instanceof Double
          ? Long.compare(floating(left, rightType), floating(right, leftType))
          : exact(left).compareTo(exact(right));
    } else if (left instanceof String a && right instanceof String b) {
      return leftType.kind() == TypeKind.CHAR || rightType.kind() == TypeKind.CHAR
          ? compareCodePoints(Values.withoutPadding(a), Values.withoutPadding(b))
          : compareCodePoints(a, b);
    } else if (left instanceof Instant a && right instanceof Instant b) {
      return a.compareTo(b);
    } else if (left instanceof Boolean a && right instanceof Boolean b) {
      return a.compareTo(b);
    } else if (left instanceof UUID a && right instanceof UUID b) {
      return a.toString().compareTo(b.toString());
    } else if (left instanceof List<?> a && right instanceof List<?> b) {
      return compareArrays(a, leftType.elementType(), b, rightType.elementType());
    } else if (left instanceof byte[] a && right instanceof byte[] b) {
      return Arrays.compareUnsigned(a, b);
    }
    throw SqlError.TYPE_MISMATCH.with(leftType + " cannot be compared with " + rightType + ".");
  }

  private static int compareArrays(List<?> a, DataType aType, List<?> b, DataType bType) {
    for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
      Object x = a.get(i);
      Object y = b.get(i);
      int order = x == null || y == null
          ? Boolean.compare(x != null, y != null)
          : compare(x, aType, y, bType);
      if (order != 0) {
        return order;
      }
    }
    return a.size() - b.size();
  }

  /** The stored form of a number that meets a floating-point value of the given type. */
  public static long floating(Object value, DataType met) {
    Number number = (Number) value;
    boolean single = !(value instanceof Double) && met.kind().signed() == TypeKind.FLOAT;
    return StoredForm.fromDouble(single ? number.floatValue() : number.doubleValue());
  }

  public static BigDecimal exact(Object number) {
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
}
