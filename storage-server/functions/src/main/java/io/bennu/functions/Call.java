package io.bennu.functions;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
    return apply(values, Allowance.UNWATCHED);
  }

  public @Nullable Object apply(@Nullable Object[] values, Allowance allowance) {
    if (!signature.takesNulls && hasNull(values)) {
      return null;
    }
    try {
      return signature.code.apply(new Arguments(values, types, prepared, allowance));
    } catch (BennuException e) {
      throw Library.isPublic(name) ? e.at("Function " + name) : e;
    } catch (ArithmeticException e) {
      throw SqlError.OUT_OF_RANGE.with(describe(values) + " is out of range.", e);
    } catch (DateTimeException e) {
      throw SqlError.DATETIME_OUT_OF_RANGE.with(describe(values) + " is too far from today.", e);
    }
  }

  /** The mode, if this rounds a number to as many digits as its second operand says, or to none. */
  public @Nullable RoundingMode rounding() {
    return signature.rounding;
  }

  public Parameter parameter(int index) {
    return signature.parameter(index);
  }

  /** The places of the operands that {@link #stored} code would read, or null if there is none. */
  public @Nullable List<Integer> storedInputs(IntPredicate isConstant) {
    for (Signature.StoredVariant variant : signature.variants) {
      if (Collections.max(variant.inputs()) < types.length
          && IntStream.range(0, types.length)
              .allMatch(i -> variant.inputs().contains(i) || isConstant.test(i))) {
        return variant.inputs();
      }
    }
    return null;
  }

  /** Code for these inputs when the other operands have these values, or null if there is none. */
  public @Nullable StoredCode stored(
      List<Integer> inputs, @Nullable Object[] values, Allowance allowance) {
    for (int i = 0; i < values.length; i++) {
      if (values[i] == null && !inputs.contains(i)) {
        return null;
      }
    }
    try {
      for (Signature.StoredVariant variant : signature.variants) {
        if (variant.inputs().equals(inputs)) {
          return variant.maker().make(new Arguments(values, types, prepared, allowance));
        }
      }
      return null;
    } catch (BennuException | ArithmeticException reportedByApply) {
      return null;
    }
  }

  private static boolean hasNull(@Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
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
