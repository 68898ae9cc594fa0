package io.bennu.functions;

import io.bennu.api.io.ByteWriter;
import io.bennu.api.type.StoredForm;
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

  /**
   * A long from two, or from one that is given twice. An input that the function reads as
   * {@link Parameter#REAL} is a DOUBLE.
   *
   * @param divisor for a DECIMAL result, what the long is to be divided by; otherwise 1
   */
  record OfLongs(LongBinaryOperator operator, Nanos nanos, long divisor) implements StoredCode {
    OfLongs(LongBinaryOperator operator, Nanos nanos) {
      this(operator, nanos, 1);
    }

    OfLongs(LongUnaryOperator operator, Nanos nanos) {
      this((value, same) -> operator.applyAsLong(value), nanos);
    }
  }

  /** Text from UTF-8, in which a CHAR has its padding. */
  non-sealed interface TextOfText extends StoredCode {
    /** Returns false, having written nothing, for NULL. */
    boolean write(byte[] text, int from, int to, ByteWriter out);
  }

  /** A number or a truth value from such text. */
  non-sealed interface LongOfText extends StoredCode {
    long apply(byte[] text, int from, int to);
  }

  /**
   * No code, but a promise: the result is the same throughout each period of so many milliseconds,
   * counted from 1970.
   */
  record Steady(long millis) implements StoredCode {}
}
