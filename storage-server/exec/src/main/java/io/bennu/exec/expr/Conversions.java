package io.bennu.exec.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.functions.StoredCode;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Casts between dates and to text, and joins text, as the core of {@link StrictCalls}. */
final class Conversions {
  private static final StoredCode.OfLongs SAME_MILLIS =
      new StoredCode.OfLongs((millis, same) -> millis, StoredCode.Nanos.KEPT, 1);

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
    return Fallback.of(
        bindings -> new MemoKernel(joining(Kernel.bindAll(parts, bindings)), fields, type, true),
        () -> boxed);
  }

  /** Gives integers, or else the text that is joined. */
  private static Kernel.Factory part(Expr operand) {
    DataType type = operand.type();
    return Kernel.compile(
        type.kind() == TypeKind.VARCHAR || type.category() == Category.INTEGER
            ? operand
            : new Expr.Call(Operator.CONCAT, List.of(operand), DataType.VARCHAR));
  }

  private static Kernel joining(Kernel[] parts) {
    RowResults results = new RowResults(DataType.VARCHAR);
    Vector[] vectors = new Vector[parts.length];
    RowResults.Writer writer = (position, out) -> {
      int start = out.size();
      boolean any = false;
      for (Vector vector : vectors) {
        if (!vector.isNull(position)) {
          any = true;
          write(vector, position, out);
          if (out.size() - start > DataType.MAX_VALUE_BYTES) {
            throw new ArithmeticException("too long");
          }
        }
      }
      return any;
    };
    return rows -> {
      Arrays.setAll(vectors, i -> parts[i].evaluate(rows));
      return results.ofBytes(rows, null, writer);
    };
  }

  private static void write(Vector vector, int position, ByteWriter out) {
    if (vector instanceof BytesVector text) {
      out.put(text.data(), text.start(position), text.end(position));
      return;
    }
    byte[] digits = Long.toString(((LongVector) vector).values()[position]).getBytes(UTF_8);
    out.put(digits, 0, digits.length);
  }
}
