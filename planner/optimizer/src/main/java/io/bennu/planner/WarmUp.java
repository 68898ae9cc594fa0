package io.bennu.planner;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import java.util.Optional;

/**
 * Loads the planner's classes, by planning a query. Statements wait until that is done, since
 * static initializers that refer to each other could block two threads for good. The query asks no
 * store, which might be in this process and need the planner itself.
 */
final class WarmUp extends EmptyCatalog {
  private static final String SAMPLE = "SELECT k FROM t WHERE k = ? AND k > 'a' ORDER BY 1";

  private static final Object TURN = new Object();
  private static volatile boolean done;

  private WarmUp() {}

  static void await() {
    if (!done) {
      synchronized (TURN) {
        if (!done) {
          Planner.planNow(SAMPLE, new WarmUp());
          done = true;
        }
      }
    }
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
