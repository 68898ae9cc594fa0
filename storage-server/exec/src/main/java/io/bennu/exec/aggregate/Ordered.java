package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.type.ValueSize;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.expr.Exprs;
import io.bennu.exec.expr.RowExpr;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An aggregate that needs its values in an order. Immutable. */
final class Ordered {
  /** Some values in order: the position of each in a vector, by its rank from 0. */
  interface Ranked {
    int size();

    int position(int rank);

    static Ranked of(int size, IntUnaryOperator positions) {
      return new Ranked() {
        @Override
        public int size() {
          return size;
        }

        @Override
        public int position(int rank) {
          return positions.applyAsInt(rank);
        }
      };
    }
  }

  /** What an element of a list takes as an object, and how often its bytes are copied. */
  private static final int BOXED_BYTES = 48;

  private static final int COPIES = 4;

  private final AggregateCall call;
  private final List<Expr> inputs = new ArrayList<>();
  private final List<Plan.SortKey> keys = new ArrayList<>();
  private final DataType valueType;

  /** The fraction, count or separator. */
  private final @Nullable RowExpr scalar;

  private Ordered(AggregateCall call, DataType valueType, DataType scalarType) {
    List<Expr> arguments = call.arguments();
    this.call = call;
    this.valueType = valueType;
    this.scalar =
        arguments.size() > 1 ? RowExpr.of(Exprs.cast(arguments.get(1), scalarType)) : null;
    inputs.add(Exprs.cast(arguments.get(0), valueType));
    for (OrderKey key : call.order()) {
      if (!inputs.contains(key.value())) {
        inputs.add(key.value());
      }
      keys.add(new Plan.SortKey(
          inputs.indexOf(key.value()),
          key.descending() != fromLast(),
          key.nullsFirst() != fromLast()));
    }
  }

  /** Null for a call whose result does not depend on any order. */
  static @Nullable Ordered of(AggregateCall call) {
    DataType type = call.type();
    return switch (call.kind()) {
      case PERCENTILE_CONT -> new Ordered(call, call.arguments().get(0).type(), DataType.DECIMAL);
      case PERCENTILE_DISC -> new Ordered(call, type, DataType.DECIMAL);
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> new Ordered(call, type, DataType.BIGINT);
      case FIRST_VALUES, LAST_VALUES, ARRAY_AGG ->
        new Ordered(call, type.elementType(), DataType.BIGINT);
      case LISTAGG -> new Ordered(call, DataType.VARCHAR, DataType.VARCHAR);
      default -> null;
    };
  }

  /** The value, and then the other keys of the order. */
  List<Expr> inputs() {
    return inputs;
  }

  /** Whether {@link Percentiles} can work it out, if equal values all count. */
  boolean isPercentileOfLongs() {
    return (call.kind() == AggregateCall.Kind.PERCENTILE_CONT
            || call.kind() == AggregateCall.Kind.PERCENTILE_DISC)
        && inputs.size() == 1
        && keys.size() == 1
        && valueType.storedAsLong();
  }

  /** Whether ranks count from the end of the call's order, and so from the end of the input. */
  boolean fromLast() {
    return call.kind() == AggregateCall.Kind.LAST_VALUE
        || call.kind() == AggregateCall.Kind.LAST_VALUES;
  }

  /** The order of the ranks, over the inputs. With {@code distinct}, equal values are adjacent. */
  List<Plan.SortKey> keys(boolean distinct) {
    return distinct
        ? Stream.concat(keys.stream(), Stream.of(new Plan.SortKey(0, fromLast(), !fromLast())))
            .toList()
        : keys;
  }

  /** How many of the first ranks the result depends on. */
  int ranksNeeded(Bindings bindings) {
    return switch (call.kind()) {
      case FIRST_VALUE, LAST_VALUE -> 1;
      case NTH_VALUE, FIRST_VALUES, LAST_VALUES -> {
        Object given = requireNonNull(scalar).evaluate(bindings);
        if (!(given instanceof Long count && count > 0)) {
          throw refuse("count", given, "1 or more");
        }
        yield (int) Math.min(count, Integer.MAX_VALUE);
      }
      default -> Integer.MAX_VALUE;
    };
  }

  /** If not, {@link #append} reads only {@link #firstRankRead} and the rank after it. */
  boolean readsEveryRank() {
    return switch (call.kind()) {
      case FIRST_VALUES, LAST_VALUES, ARRAY_AGG, LISTAGG -> true;
      default -> false;
    };
  }

  /** Among some values, at least one and at most {@link #ranksNeeded}. */
  int firstRankRead(int size, Bindings bindings) {
    return switch (call.kind()) {
      case PERCENTILE_CONT, PERCENTILE_DISC ->
        fraction(bindings).multiply(BigDecimal.valueOf(size - 1L)).intValue();
      default -> readsEveryRank() ? 0 : size - 1;
    };
  }

  /** The memory that {@link #append} takes for a group whose values have so many bytes. */
  long bytesToAppend(int size, long valueBytes) {
    return readsEveryRank() ? (long) BOXED_BYTES * size + COPIES * valueBytes : 0;
  }

  private BennuException refuse(String what, @Nullable Object given, String allowed) {
    return SqlError.BAD_ARGUMENT.with("The %s of %s is %s. It must be %s."
        .formatted(what, call.kind(), Values.toSql(given), allowed));
  }

  DataType type() {
    return call.type();
  }

  /** Appends the result for one group or frame. */
  void append(Vector values, Ranked ranked, Bindings bindings, VectorBuilder out) {
    int needed = ranksNeeded(bindings);
    if (ranked.size() == 0) {
      out.appendNull();
      return;
    }
    switch (call.kind()) {
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE -> {
        if (needed > ranked.size()) {
          out.appendNull();
        } else {
          out.append(values, ranked.position(needed - 1));
        }
      }
      case PERCENTILE_DISC -> {
        BigDecimal place = fraction(bindings).multiply(BigDecimal.valueOf(ranked.size()));
        int rank = Math.max(0, place.setScale(0, RoundingMode.CEILING).intValue() - 1);
        out.append(values, ranked.position(rank));
      }
      case PERCENTILE_CONT -> appendCast(interpolate(values, ranked, fraction(bindings)), out);
      case LISTAGG -> appendCast(join(values, ranked, bindings), out);
      default -> {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int rank = 0; rank < Math.min(needed, ranked.size()); rank++) {
          elements.add(values.box(valueType, ranked.position(rank)));
        }
        appendCast(elements, out);
      }
    }
  }

  private void appendCast(Object value, VectorBuilder out) {
    try {
      out.appendValue(call.type(), Values.cast(call.type(), value));
    } catch (BennuException e) {
      throw e.at(call.kind().name());
    }
  }

  private BigDecimal fraction(Bindings bindings) {
    Object given = requireNonNull(scalar).evaluate(bindings);
    if (given instanceof BigDecimal fraction
        && fraction.signum() >= 0
        && fraction.compareTo(BigDecimal.ONE) <= 0) {
      return fraction;
    }
    throw refuse("fraction", given, "from 0 to 1");
  }

  private Object interpolate(Vector values, Ranked ranked, BigDecimal fraction) {
    BigDecimal place = fraction.multiply(BigDecimal.valueOf(ranked.size() - 1L));
    int rank = place.intValue();
    BigDecimal weight = place.subtract(BigDecimal.valueOf(rank));
    Object low = requireNonNull(values.box(valueType, ranked.position(rank)));
    if (weight.signum() == 0) {
      return low;
    }
    Object high = requireNonNull(values.box(valueType, ranked.position(rank + 1)));
    if (low instanceof Double a && high instanceof Double b) {
      if (!Double.isFinite(a) || !Double.isFinite(b)) {
        return a + b;
      }
    }
    BigDecimal start = exact(low);
    return start.add(exact(high).subtract(start).multiply(weight));
  }

  private static BigDecimal exact(Object number) {
    return new BigDecimal(number.toString());
  }

  private String join(Vector values, Ranked ranked, Bindings bindings) {
    Object separator = scalar == null ? null : scalar.evaluate(bindings);
    StringJoiner text = new StringJoiner(separator == null ? "" : (String) separator);
    for (int rank = 0; rank < ranked.size(); rank++) {
      text.add((String) values.box(valueType, ranked.position(rank)));
      ValueSize.checkBuilt("A LISTAGG", text.length());
    }
    return text.toString();
  }
}
