package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.LongVector;
import io.bennu.exec.batch.Batches;
import io.bennu.functions.StoredCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Casts between dates and to text, and joins text, as the core of {@link StrictCalls}. */
final class Conversions {
  private static final StoredCode.OfLongs SAME_MILLIS =
      new StoredCode.OfLongs(millis -> millis, StoredCode.Nanos.KEPT);

  /** Of a long, with its sign. */
  private static final int MOST_DIGITS = 20;

  private Conversions() {}

  /**
   * Null if there is no loop for the call, whose operands are constants or fields of these types.
   */
  static Kernel.@Nullable Factory compile(
      Expr.Call call, List<DataType> fields, Kernel.Factory boxed) {
    DataType type = call.type();
    List<Expr> operands = call.operands();
    DataType from = operands.get(0).type();
    if (call.operator() == Operator.CAST && from.category() == Category.TEMPORAL) {
      boolean holdsAll = type.equals(DataType.BIGINT)
          || (type.category() == Category.TEMPORAL && type.kind() == type.kind().signed());
      return holdsAll
          ? bindings -> new LongCodeKernel(new Kernel[] {rows -> rows.column(0)}, SAME_MILLIS, type)
          : null;
    } else if (!type.equals(DataType.VARCHAR)
        || (call.operator() != Operator.CONCAT && call.operator() != Operator.CAST)
        || (operands.size() == 1 && from.category() != Category.INTEGER)) {
      return null;
    }
    List<Kernel.Factory> parts = operands.stream().map(Conversions::part).toList();
    if (parts.size() == 1) {
      return parts.get(0);
    }
    return Fallback.of(
        bindings -> new MemoKernel(
            new JoinedText(Kernel.bindAll(parts, bindings), bindings), fields, type, true),
        () -> boxed);
  }

  /** Gives the text that is joined. */
  private static Kernel.Factory part(Expr operand) {
    DataType type = operand.type();
    if (type.category() == Category.INTEGER) {
      Kernel.Factory numbers = Kernel.compile(operand);
      return bindings -> inDigits(numbers.bind(bindings));
    }
    return Kernel.compile(
        type.kind() == TypeKind.VARCHAR
            ? operand
            : new Expr.Call(Operator.CONCAT, List.of(operand), DataType.VARCHAR));
  }

  private static Kernel inDigits(Kernel numbers) {
    RowResults results = new RowResults(DataType.VARCHAR);
    byte[] digits = new byte[2 * MOST_DIGITS];
    return rows -> {
      LongVector vector = (LongVector) numbers.evaluate(rows);
      long[] values = vector.valuesAt(Batches.positions(rows), rows.rowCount());
      return results.ofBytes(rows, vector.nulls(), (position, out) -> {
        out.put(digits, writeDigits(values[position], digits), MOST_DIGITS);
        return true;
      });
    };
  }

  /** Writes a number so that it ends at {@link #MOST_DIGITS}, and returns where it starts. */
  private static int writeDigits(long value, byte[] digits) {
    int at = MOST_DIGITS;
    long rest = value;
    do {
      digits[--at] = (byte) ('0' + Math.abs(rest % 10));
      rest /= 10;
    } while (rest != 0);
    if (value < 0) {
      digits[--at] = '-';
    }
    return at;
  }
}
