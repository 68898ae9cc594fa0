package io.bennu.exec.expr;

import io.bennu.api.Lists;
import io.bennu.api.error.BennuException;
import io.bennu.api.io.Bytes;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Vectors;
import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A condition that bounds one field, as the statistics of a block see it. Immutable. */
final class FieldLimit {
  /** Functions that never give less for a later time. */
  private static final Set<String> RISING = Set.of("YEAR", "EPOCH", "FLOOR");

  /** Times are searched for within these many milliseconds of 1970: over 2,000 years. */
  private static final long FARTHEST = 1L << 46;

  /** Only a block with a value from {@code min} to {@code max} can match. */
  private record Range(long min, long max) {
    static final Range ALL = new Range(Long.MIN_VALUE, Long.MAX_VALUE);
    static final Range NONE = new Range(Long.MAX_VALUE, Long.MIN_VALUE);
  }

  private final Expr.Call test;
  private final Expr.Field field;
  private final List<RowExpr> values;

  private FieldLimit(Expr.Call test, Expr.Field field) {
    this.test = test;
    this.field = field;
    this.values = test.operator() == Operator.LIKE
        ? List.of(LikePattern.compile(test))
        : Lists.map(test.operands().subList(1, test.operands().size()), RowExpr::comparand);
  }

  /** Null if the condition sets no bounds. */
  static @Nullable FieldLimit of(Expr.Call condition) {
    Expr.Call test = Exprs.constantLast(condition);
    Expr tested = test.operands().get(0);
    Expr.Field field = switch (test.operator()) {
      case EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL, IN -> fieldUnder(tested);
      case LIKE, IS_NULL, IS_NOT_NULL -> tested instanceof Expr.Field own ? own : null;
      default -> null;
    };
    return field != null && Exprs.testsAgainstConstants(test) ? new FieldLimit(test, field) : null;
  }

  /** The field that the value is, or the time that it rises with. */
  private static Expr.@Nullable Field fieldUnder(Expr value) {
    if (value instanceof Expr.Field field) {
      return field;
    }
    boolean rises = value instanceof Expr.Function function
        ? RISING.contains(function.name()) && Exprs.testsAgainstConstants(function)
        : value instanceof Expr.Call call
            && call.operator() == Operator.CAST
            && call.type().category() == Category.TEMPORAL;
    return rises && value.operands().get(0).type().category() == Category.TEMPORAL
        ? fieldUnder(value.operands().get(0))
        : null;
  }

  BlockFilter bind(Bindings bindings) {
    int column = field.index();
    if (test.operator() == Operator.IS_NULL) {
      return block -> block.hasNulls(column);
    }
    Range range;
    try {
      range = range(bindings);
    } catch (BennuException e) {
      // The filter reports it, if a row gets that far.
      return block -> true;
    }
    return block ->
        Math.max(range.min, block.min(column)) <= Math.min(range.max, block.max(column));
  }

  private Range range(Bindings bindings) {
    Expr tested = test.operands().get(0);
    Range range = values.isEmpty() ? Range.ALL : Range.NONE;
    for (int i = 0; i < values.size(); i++) {
      Range one =
          range(values.get(i).evaluate(bindings), test.operands().get(i + 1).type());
      range = new Range(Math.min(range.min, one.min), Math.max(range.max, one.max));
    }
    return tested instanceof Expr.Field ? range : timesGiving(range, tested, bindings);
  }

  private Range range(@Nullable Object value, DataType type) {
    if (value == null) {
      return Range.NONE;
    } else if (value instanceof LikePattern pattern) {
      byte[] start = pattern.prefix();
      long least = prefix(start, 0);
      return start.length == 0
          ? Range.ALL
          : new Range(
              least,
              start.length < Long.BYTES ? least | -1L >>> (Byte.SIZE * start.length) : least);
    }
    Operator operator = test.operator() == Operator.IN ? Operator.EQUAL : test.operator();
    StoredRange range = StoredRange.of(test.operands().get(0).type(), operator, value, type);
    if (range instanceof StoredRange.Slices slices) {
      return new Range(prefix(slices.low(), Long.MIN_VALUE), prefix(slices.high(), Long.MAX_VALUE));
    }
    return range instanceof StoredRange.Longs longs
        ? new Range(longs.min(), longs.max())
        : Range.ALL;
  }

  private static long prefix(byte @Nullable [] bound, long open) {
    return bound == null ? open : Bytes.prefix(bound, 0, bound.length);
  }

  /** A time within a millisecond may give what only the next whole one does. */
  private static Range timesGiving(Range results, Expr function, Bindings bindings) {
    RowExpr ofDate = RowExpr.of(overDate(function));
    RowResults stored = new RowResults(function.type());
    LongUnaryOperator result = millis -> {
      Batch date = new Batch(new Vector[] {new LongVector(new long[] {millis}, null)}, 1);
      return Vectors.prefix(stored.ofBoxed(date, ofDate, bindings), 0);
    };
    long first =
        StoredRanges.first(-FARTHEST, FARTHEST, at -> result.applyAsLong(at) >= results.min);
    long past = StoredRanges.first(-FARTHEST, FARTHEST, at -> result.applyAsLong(at) > results.max);
    return new Range(
        first == -FARTHEST ? Long.MIN_VALUE : first - 1,
        past == FARTHEST ? Long.MAX_VALUE : past - 1);
  }

  private static Expr overDate(Expr expr) {
    return expr instanceof Expr.Field
        ? new Expr.Field(0, DataType.DATE)
        : expr.mapOperands(FieldLimit::overDate);
  }
}
