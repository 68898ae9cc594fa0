package io.bennu.jdbc.session;

import io.bennu.api.Cursor;
import io.bennu.api.Lists;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.ObjectVersion;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.plan.Expr;
import io.bennu.api.plan.KeyBatches;
import io.bennu.api.plan.Plan;
import io.bennu.api.vector.Batch;
import io.bennu.jdbc.buffer.RowLayout;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads the rows that have given keys, many keys at a time. */
final class KeyLookup {
  private final TableSchema table;
  private final List<ObjectVersion> guards;
  private final List<Column> columns;
  private final Plan.Direction direction;
  private final KeyBatches<PlanRunner> batches;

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
    this.direction = parts < table.key().size() ? Plan.Direction.FORWARD : Plan.Direction.ANY;
    this.batches = new KeyBatches<>(columns.subList(0, parts), keys -> runners.apply(scan(keys)));
  }

  /** Gives those of the rows that exist. The first columns of {@code rows} are the table's key. */
  void find(Batch rows, Reading reading, Consumer<Batch> found) {
    batches.forEach(rows, (runner, arguments) -> {
      try (Cursor cursor = runner.open(arguments, reading)) {
        for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
          found.accept(batch);
        }
      }
    });
  }

  /** The rows whose keys are the parameters from a place on, one key after another. */
  Plan scan(int keyCount, BitSet nullParts, int firstParameter) {
    return scan(batches.filter(keyCount, nullParts, firstParameter));
  }

  private Plan scan(Expr keys) {
    return new Plan.Scan(table, columns, keys, direction, guards);
  }
}
