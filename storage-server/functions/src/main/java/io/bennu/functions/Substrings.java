package io.bennu.functions;

import static io.bennu.functions.Parameter.BINARY;
import static io.bennu.functions.Parameter.TEXT;
import static io.bennu.functions.Parameter.WHOLE;

import com.google.common.math.LongMath;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The two rules for taking a part of text or bytes by a position and an optional length. */
enum Substrings {
  /** Phoenix's: 0 is the start and a negative position counts from the end. Nothing is NULL. */
  SUBSTR {
    @Override
    long from(int size, long position, long length) {
      long from = position < 0 ? size + position : Math.max(0, position - 1);
      return from < 0 || from >= size || length < 1 ? NULL : from;
    }

    @Override
    long to(int size, long position, long length) {
      return from(size, position, length) + Math.min(length, size);
    }
  },

  /** The standard's: what lies between two places, which may be outside the value. */
  SUBSTRING {
    @Override
    long from(int size, long position, long length) {
      if (length < 0) {
        throw SqlError.BAD_ARGUMENT.with("The length " + length + " must be 0 or more.");
      }
      return Math.max(position, 1) - 1;
    }

    @Override
    long to(int size, long position, long length) {
      return length == TO_END ? size : Math.max(LongMath.saturatedAdd(position, length), 1) - 1;
    }
  };

  /** The length when none is given. */
  static final long TO_END = Long.MAX_VALUE;

  /** What {@link #from} gives if the result is NULL. */
  static final long NULL = -1;

  /** Where the part starts, from 0. It may be past the end. */
  abstract long from(int size, long position, long length);

  /** Where the part ends, not before it starts. It may be past the end. */
  abstract long to(int size, long position, long length);

  static void define() {
    for (Substrings rule : values()) {
      Library.add(rule.name(), TEXT, WHOLE)
          .optional(WHOLE)
          .returnsOfText(rule::textType, rule::ofText);
    }
    Library.add("SUBSTRING", BINARY, WHOLE)
        .optional(WHOLE)
        .returns(DataType.VARBINARY, SUBSTRING::ofBytes);
    Library.add("SUBBINARY", BINARY, WHOLE)
        .optional(WHOLE)
        .returns(DataType.VARBINARY, SUBSTR::ofBytes);
  }

  /** A known part of a CHAR is a CHAR, so that comparisons go on ignoring its padding. */
  private DataType textType(List<Expr> operands) {
    DataType text = operands.get(0).type();
    Object length = operands.size() > 2 ? literal(operands.get(2)) : TO_END;
    if (text.kind() == TypeKind.CHAR
        && literal(operands.get(1)) instanceof Long position
        && length instanceof Long most
        && most > 0) {
      long from = from(text.precision(), position, most);
      long size = Math.min(to(text.precision(), position, most), text.precision()) - from;
      if (from != NULL && size > 0) {
        return new DataType(TypeKind.CHAR, (int) size, 0);
      }
    }
    return DataType.VARCHAR;
  }

  private static @Nullable Object literal(Expr operand) {
    return operand instanceof Expr.Literal literal ? literal.value() : null;
  }

  private StoredCode.TextOfText ofText(Arguments a) {
    long position = a.whole(1);
    long length = a.whole(2, TO_END);
    return (text, start, end, out) -> {
      // Counted from the start, any size that is not too small gives the same part.
      int size = position < 0 ? Utf8.count(text, start, end) : end - start;
      long from = from(size, position, length);
      int first = Utf8.skip(text, start, end, from);
      if (from == NULL || (first == end && this == SUBSTR)) {
        return false;
      }
      long count = to(size, position, length) - from;
      out.put(text, first, Utf8.skip(text, first, end, count));
      return true;
    };
  }

  private byte @Nullable [] ofBytes(Arguments a) {
    byte[] bytes = a.bytes(0);
    long from = from(bytes.length, a.whole(1), a.whole(2, TO_END));
    if (from == NULL) {
      return null;
    }
    int to = (int) Math.min(to(bytes.length, a.whole(1), a.whole(2, TO_END)), bytes.length);
    return Arrays.copyOfRange(bytes, (int) Math.min(from, to), to);
  }
}
