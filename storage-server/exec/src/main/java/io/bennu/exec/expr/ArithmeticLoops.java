package io.bennu.exec.expr;

import io.bennu.api.plan.Operator;
import io.bennu.api.type.StoredForm;

/** The usual operators each have a loop of their own, so that no row pays for choosing one. */
final class ArithmeticLoops {
  private ArithmeticLoops() {}

  static LongLoop.Body onLongs(Operator operator) {
    return switch (operator) {
      case ADD ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            int at = positions[i];
            result[at] = Math.addExact(left[at], right[at]);
          }
        };
      case SUBTRACT ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            int at = positions[i];
            result[at] = Math.subtractExact(left[at], right[at]);
          }
        };
      case MULTIPLY ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            int at = positions[i];
            result[at] = Math.multiplyExact(left[at], right[at]);
          }
        };
      default ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            int at = positions[i];
            result[at] = Arithmetic.onLongs(operator, left[at], right[at]);
          }
        };
    };
  }

  static void add(long[] left, long[] right, int size, long[] result) {
    for (int at = 0; at < size; at++) {
      result[at] = left[at] + right[at];
    }
  }

  static void subtract(long[] left, long[] right, int size, long[] result) {
    for (int at = 0; at < size; at++) {
      result[at] = left[at] - right[at];
    }
  }

  static void multiply(long[] left, long[] right, int size, long[] result) {
    for (int at = 0; at < size; at++) {
      result[at] = left[at] * right[at];
    }
  }

  static void multiply(long[] left, long factor, int size, long[] result) {
    for (int at = 0; at < size; at++) {
      result[at] = left[at] * factor;
    }
  }

  static LongLoop.Body onDoubles(Operator operator) {
    return switch (operator) {
      case ADD ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            int at = positions[i];
            double a = StoredForm.toDouble(left[at]);
            double b = StoredForm.toDouble(right[at]);
            result[at] = stored(a + b, operator, a, b);
          }
        };
      case SUBTRACT ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            int at = positions[i];
            double a = StoredForm.toDouble(left[at]);
            double b = StoredForm.toDouble(right[at]);
            result[at] = stored(a - b, operator, a, b);
          }
        };
      case MULTIPLY ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            int at = positions[i];
            double a = StoredForm.toDouble(left[at]);
            double b = StoredForm.toDouble(right[at]);
            result[at] = stored(a * b, operator, a, b);
          }
        };
      case DIVIDE ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            int at = positions[i];
            double a = StoredForm.toDouble(left[at]);
            double b = StoredForm.toDouble(right[at]);
            result[at] = stored(a / b, operator, a, b);
          }
        };
      default ->
        (left, right, positions, count, result) -> {
          for (int i = 0; i < count; i++) {
            int at = positions[i];
            double a = StoredForm.toDouble(left[at]);
            double b = StoredForm.toDouble(right[at]);
            result[at] = stored(a % b, operator, a, b);
          }
        };
    };
  }

  private static long stored(double result, Operator operator, double a, double b) {
    return StoredForm.fromDouble(
        Double.isFinite(result) ? result : Arithmetic.onDoubles(operator, a, b));
  }
}
