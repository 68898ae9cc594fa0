package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.Operator;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.buffer.RowLayout;
import io.bennu.planner.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the rows that have given keys, many keys at a time. */
final class KeyLookup {
  private static final int MAX_KEYS = 1024;
  private static final int MAX_PLANS = 64;

  /** The NULL parts are part of the shape, since no parameter can match one. */
  private record Shape(int keyCount, BitSet nullParts) {}

  private final TableSchema table;
  private final List<ObjectVersion> guards;
  private final List<Column> columns;
  private final List<Column> key;
  private final Function<Plan, PlanRunner> runners;
  private final Map<Shape, PlanRunner> plans = new HashMap<>();

  /** It reads these columns, of which the first are the key, and is stale when the target is. */
  KeyLookup(RowLayout target, List<Column> columns, Function<Plan, PlanRunner> runners) {
    this(target.table(), target.guards(), target.table().key().size(), columns, runners);
  }

  /** It is given only the first parts of the key, and finds the rows of each in key order. */
  KeyLookup(
      TableSchema table,
      List<ObjectVersion> guards,
      int parts,
      List<Column> columns,
      Function<Plan, PlanRunner> runners) {
    this.table = table;
    this.guards = Lists.concat(guards, List.of(ObjectVersion.FOR_WRITE));
    this.columns = columns;
    this.key = columns.subList(0, parts);
    this.runners = runners;
  }

  /** Gives those of the rows that exist. The first columns of {@code rows} are the table's key. */
  void find(Batch rows, Reading reading, Consumer<Batch> found) {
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
        int to = Math.min(positions.size(), from + MAX_KEYS);
        try (Cursor cursor = open(rows, positions.subList(from, to), nullParts, reading)) {
          for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
            found.accept(batch);
          }
        }
      }
    });
  }

  /** Plans are made for powers of two, and filled up by repeating the last key. */
  private Cursor open(Batch rows, List<Integer> positions, BitSet nullParts, Reading reading) {
    int keyCount = Integer.highestOneBit(2 * positions.size() - 1);
    int parts = key.size();
    @Nullable Object[] arguments = new Object[keyCount * parts];
    for (int i = 0; i < arguments.length; i++) {
      int position = positions.get(Math.min(i / parts, positions.size() - 1));
      arguments[i] = rows.column(i % parts).box(key.get(i % parts).type(), position);
    }
    if (plans.size() > MAX_PLANS) {
      plans.clear();
    }
    return plans
        .computeIfAbsent(
            new Shape(keyCount, nullParts), unused -> runners.apply(scan(keyCount, nullParts, 0)))
        .open(arguments, reading);
  }

  /** The rows whose keys are the parameters from a place on, one key after another. */
  Plan scan(int keyCount, BitSet nullParts, int firstParameter) {
    List<Expr> keys = new ArrayList<>();
    for (int row = 0; row < keyCount; row++) {
      List<Expr> parts = new ArrayList<>();
      for (int part = 0; part < key.size(); part++) {
        DataType type = key.get(part).type();
        Expr field = new Expr.Field(part, type);
        Expr value = new Expr.Parameter(firstParameter + row * key.size() + part, type);
        parts.add(
            nullParts.get(part)
                ? Exprs.predicate(Operator.IS_NULL, field)
                : Exprs.predicate(Operator.EQUAL, field, value));
      }
      keys.add(Exprs.and(parts));
    }
    Plan.Direction direction =
        key.size() < table.key().size() ? Plan.Direction.FORWARD : Plan.Direction.ANY;
    return new Plan.Scan(table, columns, Exprs.or(keys), direction, guards);
  }
}
