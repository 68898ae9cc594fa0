package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.PreparedPlan;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.key.KeyCodec;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks the store whether rows exist, for many keys at a time. */
final class KeyProbe {
  private static final int MAX_KEYS = 1024;
  private static final int MAX_PLANS = 64;

  /** The NULL parts are part of the shape, since no parameter can match one. */
  private record Shape(ObjectVersion table, int keyCount, BitSet nullParts) {}

  private final Store store;
  private final Map<Shape, PreparedPlan> plans = new HashMap<>();

  KeyProbe(Store store) {
    this.store = store;
  }

  /**
   * Fails as a duplicate if the table has one of the rows.
   *
   * @param rows their first columns are the table's key
   */
  void requireAbsent(TableSchema table, Batch rows, ReadView view) {
    Map<BitSet, List<Integer>> byNullParts = new HashMap<>();
    for (int row = 0; row < rows.rowCount(); row++) {
      BitSet nullParts = new BitSet();
      for (int part = 0; part < table.key().size(); part++) {
        nullParts.set(part, rows.column(part).isNull(rows.position(row)));
      }
      byNullParts.computeIfAbsent(nullParts, unused -> new ArrayList<>()).add(rows.position(row));
    }
    byNullParts.forEach((nullParts, positions) -> {
      for (int from = 0; from < positions.size(); from += MAX_KEYS) {
        int to = Math.min(positions.size(), from + MAX_KEYS);
        probe(table, rows, positions.subList(from, to), nullParts, view);
      }
    });
  }

  /** Plans are made for powers of two, and filled up by repeating the last key. */
  private void probe(
      TableSchema table, Batch rows, List<Integer> positions, BitSet nullParts, ReadView view) {
    int keyCount = Integer.highestOneBit(2 * positions.size() - 1);
    int parts = table.key().size();
    @Nullable Object[] arguments = new Object[keyCount * parts];
    for (int i = 0; i < arguments.length; i++) {
      int position = positions.get(Math.min(i / parts, positions.size() - 1));
      DataType type = table.key().get(i % parts).column().type();
      arguments[i] = rows.column(i % parts).box(type, position);
    }
    if (plans.size() > MAX_PLANS) {
      plans.clear();
    }
    PreparedPlan plan = plans.computeIfAbsent(
        new Shape(Dependencies.version(table), keyCount, nullParts),
        shape -> store.prepare(lookup(table, shape)));
    try (Cursor found = plan.open(arguments, view)) {
      Batch existing = found.next();
      if (existing != null) {
        throw new KeyCodec(table).duplicate(existing, existing.position(0));
      }
    }
  }

  private static Plan lookup(TableSchema table, Shape shape) {
    List<Column> key = table.key().stream().map(KeyPart::column).toList();
    List<Expr> keys = new ArrayList<>();
    for (int row = 0; row < shape.keyCount; row++) {
      List<Expr> parts = new ArrayList<>();
      for (int part = 0; part < key.size(); part++) {
        DataType type = key.get(part).type();
        Expr field = new Expr.Field(part, type);
        Expr value = new Expr.Parameter(row * key.size() + part, type);
        parts.add(
            shape.nullParts.get(part)
                ? new Expr.Call(Operator.IS_NULL, List.of(field), DataType.BOOLEAN)
                : new Expr.Call(Operator.EQUAL, List.of(field, value), DataType.BOOLEAN));
      }
      keys.add(combine(Operator.AND, parts));
    }
    return new Plan.Scan(table, key, combine(Operator.OR, keys), Plan.Direction.ANY);
  }

  private static Expr combine(Operator operator, List<Expr> operands) {
    return operands.size() == 1
        ? operands.get(0)
        : new Expr.Call(operator, operands, DataType.BOOLEAN);
  }
}
