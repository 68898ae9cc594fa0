package io.bennu.exec.aggregate;

import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind.Category;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.expr.ScaledLongs;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate function, ready to run. Immutable.
 *
 * @param argument null for {@code COUNT(*)}
 */
record CompiledCall(
    Kernel.@Nullable Factory argument,
    Condition.@Nullable Factory filter,
    boolean skipsNulls,
    Supplier<Accumulator> accumulators) {

  static CompiledCall of(AggregateCall call) {
    Expr condition = call.filter();
    Condition.Factory filter = condition == null ? null : Condition.compile(condition);
    Expr given = call.argument();
    if (given == null) {
      return new CompiledCall(null, filter, true, Count::new);
    }
    DataType type = call.type();
    AggregateCall.Kind kind = call.kind();
    boolean average = kind == AggregateCall.Kind.AVG;
    boolean sums = average || kind == AggregateCall.Kind.SUM;
    boolean floating = type.category() == Category.FLOATING;
    Expr argument = switch (kind) {
      default -> throw new UnsupportedOperationException(kind.name());
      case COUNT -> given;
      case SUM, AVG ->
        floating == (given.type().category() == Category.FLOATING)
            ? given
            : Exprs.cast(given, floating ? DataType.DOUBLE : DataType.DECIMAL);
      case MIN, MAX, SINGLE_VALUE -> Exprs.cast(given, type);
    };
    boolean distinct = call.distinct() && (sums || kind == AggregateCall.Kind.COUNT);
    ScaledLongs scaled =
        sums && !distinct && !argument.type().storedAsLong() ? ScaledLongs.of(argument) : null;
    int scale = scaled != null ? scaled.scale() : argument.type().scale();
    Supplier<Accumulator> plain = switch (kind) {
      default -> throw new UnsupportedOperationException(kind.name());
      case COUNT -> Count::new;
      case SUM, AVG ->
        floating
            ? () -> new FloatingSum(type, average)
            : () -> new ExactSum(argument.type(), scale, type, average);
      case MIN, MAX ->
        type.storedAsLong()
            ? () -> new LongExtreme(kind == AggregateCall.Kind.MAX)
            : () -> new KeptValue(type, kind);
      case SINGLE_VALUE -> () -> new KeptValue(type, kind);
    };
    return new CompiledCall(
        scaled == null ? Kernel.compile(argument) : scaled.orStored(argument),
        filter,
        kind != AggregateCall.Kind.SINGLE_VALUE,
        distinct ? () -> new Distinct(argument.type(), plain.get()) : plain);
  }
}
