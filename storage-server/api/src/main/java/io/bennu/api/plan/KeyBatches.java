package io.bennu.api.plan;

import io.bennu.api.catalog.Column;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Looks given keys up many at a time, with a few plans that take the keys as parameters.
 *
 * @param <P> a prepared plan
 */
public final class KeyBatches<P> {
  private static final int MAX_KEYS = 1024;
  private static final int MAX_PLANS = 64;

  /** The NULL parts are part of the shape, since no parameter can match one. */
  private record Shape(int keyCount, BitSet nullParts) {}

  private final List<Column> key;
  private final Function<Expr, P> prepare;
  private final Map<Shape, P> plans = new HashMap<>();

  /**
   * @param key the first parts of a table's key
   * @param prepare makes the plan for a {@link Plan.Scan#keyFilter}
   */
  public KeyBatches(List<Column> key, Function<Expr, P> prepare) {
    this.key = key;
    this.prepare = prepare;
  }

  /** Gives each plan to run, with its arguments. The first columns of the rows are the key. */
  public void forEach(Batch rows, BiConsumer<P, @Nullable Object[]> run) {
    Map<BitSet, List<Integer>> byNullParts = new HashMap<>();
    for (int row = 0; row < rows.rowCount(); row++) {
      BitSet nullParts = new BitSet();
      for (int part = 0; part < key.size(); part++) {
        nullParts.set(part, rows.column(part).isNull(rows.position(row)));
      }
      byNullParts.computeIfAbsent(nullParts, unused -> new ArrayList<>()).add(rows.position(row));
    }
    byNullParts.forEach((nullParts, positions) -> {
      for (int from = 0; from < positions.size(); from += MAX_KEYS) {
        List<Integer> some = positions.subList(from, Math.min(positions.size(), from + MAX_KEYS));
        // Plans are made for powers of two, and filled up by repeating the last key.
        int keyCount = Integer.highestOneBit(2 * some.size() - 1);
        run.accept(plan(new Shape(keyCount, nullParts)), arguments(rows, some, keyCount));
      }
    });
  }

  private P plan(Shape shape) {
    if (plans.size() > MAX_PLANS) {
      plans.clear();
    }
    return plans.computeIfAbsent(
        shape, unused -> prepare.apply(filter(shape.keyCount, shape.nullParts, 0)));
  }

  private @Nullable Object[] arguments(Batch rows, List<Integer> positions, int keyCount) {
    int parts = key.size();
    @Nullable Object[] arguments = new Object[keyCount * parts];
    for (int i = 0; i < arguments.length; i++) {
      int position = positions.get(Math.min(i / parts, positions.size() - 1));
      arguments[i] = rows.column(i % parts).box(key.get(i % parts).type(), position);
    }
    return arguments;
  }

  /** Passes the keys that are the parameters from a place on, one key after another. */
  public Expr filter(int keyCount, BitSet nullParts, int firstParameter) {
    List<Expr> keys = new ArrayList<>();
    for (int row = 0; row < keyCount; row++) {
      List<Expr> parts = new ArrayList<>();
      for (int part = 0; part < key.size(); part++) {
        DataType type = key.get(part).type();
        Expr field = new Expr.Field(part, type);
        Expr value = new Expr.Parameter(firstParameter + row * key.size() + part, type);
        parts.add(
            nullParts.get(part)
                ? Conditions.test(Operator.IS_NULL, field)
                : Conditions.test(Operator.EQUAL, field, value));
      }
      keys.add(Conditions.and(parts));
    }
    return Conditions.or(keys);
  }
}
