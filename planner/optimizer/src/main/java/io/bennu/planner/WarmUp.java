package io.bennu.planner;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Loads the planner's classes in the background, so that the first query after some DDL and writes
 * does not spend half a second on that. Until that is done statements are planned one at a time,
 * since Calcite's static initializers refer to each other and two threads could block each other in
 * them.
 */
final class WarmUp extends EmptyCatalog {
  private static final String TABLE = "CREATE TABLE t (k VARCHAR PRIMARY KEY, n BIGINT)";
  private static final List<String> SAMPLES = List.of(
      "SELECT n FROM t WHERE k = ?",
      "SELECT a.k, COUNT(*), SUM(b.n) FROM t a JOIN t b ON a.n = b.n WHERE b.k LIKE 'x%' GROUP BY a.k ORDER BY 1 LIMIT 1",
      "UPDATE t SET n = n + 1 WHERE n IN (1, 2)");

  private static final AtomicBoolean STARTED = new AtomicBoolean();
  private static final ReentrantLock TURN = new ReentrantLock(true);
  private static volatile boolean done;

  private @Nullable TableSchema table;

  private WarmUp() {}

  private static void start() {
    if (!STARTED.getAndSet(true)) {
      Thread thread = new Thread(new WarmUp()::planSamples, "bennu-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Runs the planning, alone unless the warm-up is over. The first to end starts the warm-up. */
  static PlannedStatement inTurn(Supplier<PlannedStatement> planning) {
    if (done) {
      return planning.get();
    }
    TURN.lock();
    try {
      return planning.get();
    } finally {
      TURN.unlock();
      start();
    }
  }

  private void planSamples() {
    try {
      table = SchemaRules.create(
          (Ddl.CreateTable)
              ((PlannedStatement.Define) Planner.plan(TABLE, this)).ddl().get(0),
          1,
          0);
      SAMPLES.forEach(sql -> Planner.plan(sql, this));
    } finally {
      done = true;
    }
  }

  @Override
  public Optional<TableSchema> tableToRead(TableName name) {
    return Optional.ofNullable(table);
  }
}
