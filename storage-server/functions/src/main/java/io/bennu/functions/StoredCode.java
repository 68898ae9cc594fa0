package io.bennu.functions;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.StoredForm;
import io.bennu.api.vector.BytesVector;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/**
 * A function's code for values in their {@link StoredForm}, made for given values of its other
 * arguments. It sees no NULL, and serves one thread. Where it throws, {@link Call#apply} decides.
 */
public sealed interface StoredCode {
  /** What becomes of the nanoseconds of a TIMESTAMP, which code on longs sees as milliseconds. */
  enum Nanos {
    IGNORED,
    /** The result has those of the first input. */
    KEPT,
    /** The code is wrong unless there are none. */
    NONE
  }

  /** Fills in the result at each of the first {@code count} positions. */
  interface Loop {
    void run(long[] left, long[] right, int[] positions, int count, long[] result);
  }

  /**
   * A long from two, or from one that is given twice. An input that the function reads as
   * {@link Parameter#REAL} is a DOUBLE.
   *
   * @param divisor for a DECIMAL result, what the long is to be divided by; otherwise 1
   */
  record OfLongs(Loop loop, Nanos nanos, long divisor) implements StoredCode {
    OfLongs(LongBinaryOperator operator, Nanos nanos, long divisor) {
      this(loopOf(operator), nanos, divisor);
    }

    OfLongs(LongBinaryOperator operator, Nanos nanos) {
      this(operator, nanos, 1);
    }

    /** An operator that is also a {@link Loop} runs as that. */
    public OfLongs(LongUnaryOperator operator, Nanos nanos) {
      this(operator instanceof Loop own ? own : loopOf(operator), nanos, 1);
    }

    private static Loop loopOf(LongBinaryOperator operator) {
      return (left, right, positions, count, result) -> {
        for (int i = 0; i < count; i++) {
          result[positions[i]] = operator.applyAsLong(left[positions[i]], right[positions[i]]);
        }
      };
    }

    private static Loop loopOf(LongUnaryOperator operator) {
      return (values, same, positions, count, result) -> {
        for (int i = 0; i < count; i++) {
          result[positions[i]] = operator.applyAsLong(values[positions[i]]);
        }
      };
    }
  }

  /** Text from UTF-8, in which a CHAR has its padding. */
  non-sealed interface TextOfText extends StoredCode {
    /** Returns false, having written nothing, for NULL. */
    boolean write(byte[] text, int from, int to, ByteWriter out);
  }

  /** Such text, where mostly each byte is replaced by one, so that many values pass as one. */
  interface Bytewise extends TextOfText {
    /**
     * Writes as many bytes as it is given. Returns false, having written nothing, if that cannot be
     * done for this text.
     */
    boolean replaceBytes(byte[] text, int from, int to, ByteWriter out);
  }

  /** A number or a truth value from such text. */
  non-sealed interface LongOfText extends StoredCode {
    long apply(byte[] text, int from, int to);

    /** Fills in the result at each of the first {@code count} positions. */
    default void applyToAll(BytesVector texts, int[] positions, int count, long[] results) {
      byte[] data = texts.data();
      for (int i = 0; i < count; i++) {
        results[positions[i]] = apply(data, texts.start(positions[i]), texts.end(positions[i]));
      }
    }
  }

  /**
   * No code, but a promise: the result is the same throughout each period of so many milliseconds,
   * counted from 1970.
   */
  record Steady(long millis) implements StoredCode {}
}
