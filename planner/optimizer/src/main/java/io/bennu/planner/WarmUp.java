package io.bennu.planner;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Loads the planner's classes, by planning a query. Until one has been planned, statements are
 * planned one at a time, since static initializers that refer to each other could block two threads
 * for good.
 */
final class WarmUp extends EmptyCatalog {
  private static final String SAMPLE = "SELECT k FROM t WHERE k = ? AND k > 'a' ORDER BY 1";

  private static final Object TURN = new Object();
  private static volatile boolean done;

  private WarmUp() {}

  static void planSample() {
    if (!done) {
      Planner.plan(SAMPLE, new WarmUp());
    }
  }

  /** Runs the planning, alone unless some query has been planned. */
  static PlannedStatement inTurn(Supplier<PlannedStatement> planning) {
    if (!done) {
      synchronized (TURN) {
        if (!done) {
          PlannedStatement planned = planning.get();
          done = planned instanceof PlannedStatement.Query;
          return planned;
        }
      }
    }
    return planning.get();
  }

  @Override
  public Optional<TableSchema> tableToRead(TableName name) {
    Column key = new Column(0, "", "K", DataType.VARCHAR, false, null);
    return Optional.of(new SchemaBuilder(1, name, TableOptions.DEFAULT, "")
        .put(key)
        .addKeyPart(key, false)
        .build());
  }
}
