package io.bennu.functions;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A function, bound to the types of its operands. Several threads may use it at once. */
public final class Call implements Expr.RowFunction {
  private static final int MOST_QUOTED = 5;

  private final String name;
  private final Signature signature;
  private final DataType[] types;

  @SuppressWarnings("ThreadLocalUsage") // Formats and paths are this call's, and not thread-safe.
  private final ThreadLocal<Arguments.@Nullable Prepared> prepared = new ThreadLocal<>();

  Call(Expr.Function function, Signature signature) {
    this.name = function.name();
    this.signature = signature;
    this.types = function.operands().stream().map(Expr::type).toArray(DataType[]::new);
  }

  @Override
  public @Nullable Object apply(@Nullable Object[] values) {
    if (!signature.takesNulls && hasNull(values, 0)) {
      return null;
    }
    try {
      return signature.code.apply(new Arguments(values, types, prepared));
    } catch (BennuException e) {
      throw Library.isPublic(name) ? e.at("Function " + name) : e;
    } catch (ArithmeticException e) {
      throw SqlError.OUT_OF_RANGE.with(describe(values) + " is out of range.", e);
    } catch (DateTimeException e) {
      throw SqlError.DATETIME_OUT_OF_RANGE.with(describe(values) + " is too far from today.", e);
    }
  }

  /** Whether {@link #onMillis} is worth asking. */
  public boolean worksOnMillis() {
    return signature.onMillis != null;
  }

  /**
   * The stored result for a first operand with given epoch milliseconds, when the others have these
   * values; or null if there is no such short cut. It throws {@link ArithmeticException} where
   * {@link #apply} must decide.
   */
  public @Nullable LongUnaryOperator onMillis(@Nullable Object[] values) {
    if (signature.onMillis == null || hasNull(values, 1)) {
      return null;
    }
    try {
      return signature.onMillis.prepare(new Arguments(values, types, prepared));
    } catch (BennuException | ArithmeticException reportedByApply) {
      return null;
    }
  }

  private static boolean hasNull(@Nullable Object[] values, int from) {
    for (int i = from; i < values.length; i++) {
      if (values[i] == null) {
        return true;
      }
    }
    return false;
  }

  private String describe(@Nullable Object[] values) {
    return Arrays.stream(values)
        .limit(MOST_QUOTED)
        .map(Values::toSql)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }
}
