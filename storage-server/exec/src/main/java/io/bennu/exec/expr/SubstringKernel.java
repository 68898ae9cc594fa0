package io.bennu.exec.expr;

import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import io.bennu.functions.Substrings;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** SUBSTR and SUBSTRING on stored UTF-8, with a constant position and length. */
final class SubstringKernel implements Kernel {
  private final Kernel texts;
  private final Substrings rule;
  private final long start;
  private final long length;

  /** The width of a CHAR, whose result is one too; 0 for other text. */
  private final int width;

  private final BytesVectorBuilder parts = new BytesVectorBuilder(1);
  private final Gather spread = new Gather();
  private int[] partAtPosition = Buffers.NO_INTS;

  private SubstringKernel(Kernel texts, Substrings rule, long start, long length, int width) {
    this.texts = texts;
    this.rule = rule;
    this.start = start;
    this.length = length;
    this.width = width;
  }

  /** Null where the boxed function must pad the result, or report a length. */
  static @Nullable Kernel of(
      Expr.Function function, Substrings rule, Kernel texts, @Nullable Object[] constants) {
    DataType text = function.operands().get(0).type();
    boolean padded = text.kind() == TypeKind.CHAR;
    Object most = constants.length > 2 ? constants[2] : Substrings.TO_END;
    return constants[1] instanceof Long start
            && most instanceof Long length
            && length >= 0
            && padded == (function.type().kind() == TypeKind.CHAR)
        ? new SubstringKernel(texts, rule, start, length, padded ? text.precision() : 0)
        : null;
  }

  @Override
  public Vector evaluate(Batch rows) {
    BytesVector vector = (BytesVector) texts.evaluate(rows);
    parts.truncate(0);
    parts.appendNull();
    boolean byEntry = vector.codes() != null && vector.entryCount() < rows.rowCount();
    for (int entry = 0; byEntry && entry < vector.entryCount(); entry++) {
      cut(vector.data(), vector.offsets()[entry], vector.offsets()[entry + 1]);
    }
    partAtPosition = Buffers.fit(partAtPosition, rows.size());
    Arrays.fill(partAtPosition, 0, rows.size(), 0);
    for (int row = 0; row < rows.rowCount(); row++) {
      int position = rows.position(row);
      if (vector.isNull(position)) {
        continue;
      }
      partAtPosition[position] = byEntry ? 1 + vector.entry(position) : parts.size();
      if (!byEntry) {
        cut(vector.data(), vector.start(position), vector.end(position));
      }
    }
    return spread.pick(parts.vector(), partAtPosition, rows.size());
  }

  private void cut(byte[] data, int from, int to) {
    int characters = 0;
    for (int at = from; at < to; at++) {
      characters += startsCharacter(data[at]) ? 1 : 0;
    }
    int size = Math.max(characters, width);
    long first = rule.from(size, start, length);
    if (first == Substrings.NULL) {
      parts.appendNull();
      return;
    }
    int begin = skip(data, from, to, first);
    int end = skip(data, begin, to, rule.to(size, start, length) - first);
    while (width > 0 && end > begin && data[end - 1] == ' ') {
      end--;
    }
    parts.append(data, begin, end);
  }

  private static int skip(byte[] data, int from, int to, long characters) {
    int at = from;
    for (long left = characters; left > 0 && at < to; left--) {
      do {
        at++;
      } while (at < to && !startsCharacter(data[at]));
    }
    return at;
  }

  private static boolean startsCharacter(byte utf8) {
    return (utf8 & 0xC0) != 0x80;
  }
}
