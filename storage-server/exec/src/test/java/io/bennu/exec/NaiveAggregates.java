package io.bennu.exec;

import io.bennu.api.plan.AggregateCall;
import io.bennu.api.plan.AggregateCall.Kind;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.OrderKey;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Computes an aggregate straight from its definition. */
final class NaiveAggregates {
  private static final MathContext DIGITS = new MathContext(60);

  private final NaiveExprs exprs;

  NaiveAggregates(NaiveExprs exprs) {
    this.exprs = exprs;
  }

  Comparator<List<Object>> order(List<OrderKey> keys) {
    Comparator<List<Object>> order = Comparator.comparingInt(List::size);
    for (OrderKey key : keys) {
      DataType type = key.value().type();
      Comparator<Object> values =
          (a, b) -> NaiveExprs.compare(a, type, b, type) * (key.descending() ? -1 : 1);
      order = order.thenComparing(
          row -> exprs.evaluate(key.value(), row),
          key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
    return order;
  }

  private List<Object> values(AggregateCall call, List<List<Object>> rows) {
    List<Expr> required = switch (call.kind()) {
      case ARRAY_AGG -> List.of();
      case COUNT -> call.arguments();
      case FIRST_VALUE, LAST_VALUE, NTH_VALUE, FIRST_VALUES, LAST_VALUES ->
        Stream.concat(
                Stream.of(call.arguments().get(0)), call.order().stream().map(OrderKey::value))
            .toList();
      default -> List.of(call.arguments().get(0));
    };
    List<OrderKey> keys = new ArrayList<>(call.order());
    if (call.distinct()) {
      keys.add(new OrderKey(call.arguments().get(0), false, true));
    }
    Set<String> seen = new HashSet<>();
    return rows.stream()
        .filter(row -> exprs.holds(call.filter(), row))
        .filter(row -> required.stream().allMatch(value -> exprs.evaluate(value, row) != null))
        .filter(row -> !call.distinct()
            || seen.add(Build.print(call.arguments().stream()
                .map(value -> exprs.evaluate(value, row))
                .toList())))
        .sorted(order(keys))
        .map(row ->
            call.arguments().isEmpty() ? 1L : exprs.evaluate(call.arguments().get(0), row))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  Object of(AggregateCall call, List<List<Object>> rows) {
    List<Object> values = values(call, rows);
    int count = values.size();
    if (call.kind() == Kind.COUNT || call.kind() == Kind.APPROX_COUNT_DISTINCT) {
      return call.kind() == Kind.COUNT
          ? (long) count
          : values.stream().map(value -> Build.print(List.of(value))).distinct().count();
    } else if (values.isEmpty()) {
      return null;
    } else if (call.kind() == Kind.LAST_VALUE || call.kind() == Kind.LAST_VALUES) {
      Collections.reverse(values);
    }
    DataType type = call.type();
    Comparator<Object> order = (a, b) -> NaiveExprs.compare(a, type, b, type);
    Object scalar =
        call.arguments().size() > 1 ? exprs.evaluate(call.arguments().get(1), List.of()) : null;
    Object result = switch (call.kind()) {
      case MIN, BOOL_AND -> Collections.min(values, order);
      case MAX, BOOL_OR -> Collections.max(values, order);
      case SUM -> sum(values);
      case AVG -> NaiveExprs.arithmetic(Operator.DIVIDE, type, sum(values), (long) count);
      case FIRST_VALUE, LAST_VALUE -> values.get(0);
      case NTH_VALUE -> values.stream().skip((Long) scalar - 1).findFirst().orElse(null);
      case FIRST_VALUES, LAST_VALUES -> values.stream().limit((Long) scalar).toList();
      case ARRAY_AGG -> values;
      case LISTAGG ->
        values.stream().map(String.class::cast).collect(Collectors.joining((String) scalar));
      case PERCENTILE_DISC ->
        values.get(IntStream.range(0, count)
            .filter(i -> i + 1 >= ((BigDecimal) scalar).doubleValue() * count)
            .findFirst()
            .orElseThrow());
      case PERCENTILE_CONT -> interpolated(values, (BigDecimal) scalar);
      case PERCENT_RANK ->
        (double) values.stream()
                .filter(value -> call.order().get(0).descending()
                    == NaiveExprs.compare(
                            value,
                            call.arguments().get(0).type(),
                            scalar,
                            call.arguments().get(1).type())
                        > 0)
                .count()
            / count;
      default -> spread(call.kind(), values);
    };
    return result == null ? null : Values.cast(type, result);
  }

  private static Object sum(List<Object> values) {
    BigDecimal exact = BigDecimal.ZERO;
    double notFinite = 0;
    for (Object value : values) {
      if (value instanceof Double number && !Double.isFinite(number)) {
        notFinite += number;
      } else {
        exact = exact.add(
            value instanceof Double number ? new BigDecimal(number) : NaiveExprs.decimal(value));
      }
    }
    return values.get(0) instanceof Double ? (Object) (exact.doubleValue() + notFinite) : exact;
  }

  private static BigDecimal interpolated(List<Object> values, BigDecimal fraction) {
    double place = fraction.doubleValue() * (values.size() - 1);
    BigDecimal upper = BigDecimal.valueOf(place - Math.floor(place));
    return NaiveExprs.decimal(values.get((int) Math.floor(place)))
        .multiply(BigDecimal.ONE.subtract(upper))
        .add(NaiveExprs.decimal(values.get((int) Math.ceil(place))).multiply(upper));
  }

  private static BigDecimal spread(Kind kind, List<Object> values) {
    BigDecimal count = BigDecimal.valueOf(values.size());
    BigDecimal sum = (BigDecimal) sum(values);
    int freedom = values.size() - (kind == Kind.VAR_SAMP || kind == Kind.STDDEV_SAMP ? 1 : 0);
    if (freedom == 0) {
      return null;
    }
    BigDecimal variance = values.stream()
        .map(value -> NaiveExprs.decimal(value).multiply(count).subtract(sum).pow(2))
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .divide(count.pow(2).multiply(BigDecimal.valueOf(freedom)), DIGITS);
    return kind == Kind.VAR_POP || kind == Kind.VAR_SAMP ? variance : variance.sqrt(DIGITS);
  }
}
