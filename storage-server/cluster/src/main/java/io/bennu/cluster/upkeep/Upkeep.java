package io.bennu.cluster.upkeep;

import io.bennu.api.error.BennuException;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.KeyRange;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.base.RegionGone;
import io.bennu.cluster.base.Rewrite;
import io.bennu.cluster.front.Front;
import io.bennu.cluster.node.Handler;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.oracle.OracleService;
import io.bennu.cluster.read.Decisions;
import io.bennu.cluster.read.RegionWalk;
import io.bennu.cluster.row.Layout;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.cell.ExpiredCells;
import io.bennu.engine.commit.Readers;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A region server's part in flushes, compactions and the sweep. Any thread may call it. */
public final class Upkeep implements Handler {
  private static final System.Logger LOG = System.getLogger(Upkeep.class.getName());
  private static final long ROUND_SECONDS = 60;
  private static final long MAX_LOCK_WAIT_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Supplier<Front> front;
  private final Decisions decisions;
  private final OracleService oracle;
  private final Settler settler;
  private final Patience patience = new Patience();
  private final ScheduledExecutorService rounds =
      Executors.newSingleThreadScheduledExecutor(Upkeep::newThread);
  private final Sweep sweep = new Sweep(rounds::isShutdown);

  @SuppressWarnings("FutureReturnValueIgnored") // It throws nothing, and ends with the executor.
  public Upkeep(Supplier<Front> front, Decisions decisions, OracleService oracle) {
    this.front = front;
    this.decisions = decisions;
    this.oracle = oracle;
    this.settler = new Settler(decisions);
    rounds.scheduleWithFixedDelay(
        this::sweepQuietly, ROUND_SECONDS, ROUND_SECONDS, TimeUnit.SECONDS);
  }

  static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "bennu-upkeep");
    thread.setDaemon(true);
    return thread;
  }

  /** What the cluster's troubles explain is no cause for alarm, as the work is done again. */
  static void log(String what, @Nullable Throwable cause) {
    boolean expected = cause instanceof BennuException || cause instanceof RegionGone;
    LOG.log(
        expected ? System.Logger.Level.INFO : System.Logger.Level.WARNING,
        expected ? what + " " + cause : what,
        expected ? null : cause);
  }

  private void sweepQuietly() {
    try {
      sweep(false);
    } catch (RuntimeException | Error e) {
      log("The sweep did not finish, and runs again in a minute.", e);
    }
  }

  /**
   * Runs a round of the sweep, if this server has the oracle.
   *
   * @param eager whether to settle all that is decided, however young
   */
  public void sweep(boolean eager) {
    oracle.forgottenBelow().ifPresent(below -> sweep.round(front.get(), below, eager));
  }

  @Override
  public void answer(Region region, ByteReader request, ByteWriter reply) {
    KeyRange range = RegionWalk.range(region, request);
    if (request.getBoolean()) {
      RegionWalk.putReached(settler.settle(region, range, request), reply);
    } else {
      report();
      RegionWalk.putReached(range.end(), reply);
    }
  }

  /** Tells the oracle what this server reads, as it does anyway within two seconds. */
  public void report() {
    front.get().reportedMarks();
  }

  /** Null leaves the cells as they are, as for a table that the catalog does not have yet. */
  public @Nullable Rewrite rewrite(Region region, String family, Rewrite.Scope scope) {
    long id = Layout.idOf(region.table());
    Layout layout = id == Layout.NO_TABLE
        ? null
        : patience.attempt(scope, () -> layoutOf(id)).orElse(null);
    if (layout == null || !layout.table().equals(region.table())) {
      return null;
    }
    String first = layout.families().get(Layout.FIRST);
    if (!family.equals(first)) {
      return scope == Rewrite.Scope.ALL_FILES ? new ValueRewrite(region, first) : null;
    }
    // A flush has only cells that are tentative or copies, which retention does not touch.
    RegionRetention.Basis basis = scope == Rewrite.Scope.FLUSH ? null : basis(region, id, scope);
    Outcomes outcomes =
        new Outcomes(region, ids -> patience.attempt(scope, () -> decisions.of(ids)));
    return new MarkerRewrite(
        scope,
        outcomes,
        basis == null
            ? null
            : new RegionRetention(region, family, scope, basis, outcomes, patience));
  }

  private @Nullable Layout layoutOf(long tableId) {
    Front own = front.get();
    if (!own.catalog().has(tableId)) {
      own.catchUp();
    }
    Table table = own.catalog().lookUp(tableId);
    return table == null ? null : own.layout(table);
  }

  private RegionRetention.@Nullable Basis basis(Region region, long tableId, Rewrite.Scope scope) {
    Oracle.Marks marks =
        patience.attempt(scope, () -> front.get().reportedMarks()).orElse(null);
    Table table = marks == null ? null : front.get().catalog().lookUp(tableId);
    if (marks == null || table == null || table.definition().drop() != null) {
      return null;
    }
    boolean dropsExpired = !ExpiredCells.concern(table)
        || (scope == Rewrite.Scope.ALL_FILES && deleteExpiredCells(table, region));
    return patience
        .attempt(scope, () -> {
          settler.awaitTurn(region);
          return RegionRetention.Basis.of(front.get(), table, marks.oldestRead(), dropsExpired);
        })
        .orElse(null);
  }

  /** The dynamic cells of an expired row must go before it does. */
  private boolean deleteExpiredCells(Table table, Region region) {
    Front own = front.get();
    long start = System.nanoTime();
    Readers.Pins session =
        own.readers().newSession(() -> System.nanoTime() - start > MAX_LOCK_WAIT_NANOS);
    try {
      new ExpiredCells(
              own.commits(), own.readers(), own.engine().parts().timeline().clock())
          .sweepShared(table, region.range(), session);
      return true;
    } catch (BennuException e) {
      log("Expired rows of " + table.name() + " stay for now.", e);
      return false;
    } finally {
      session.close();
    }
  }

  @Override
  public void close() {
    rounds.shutdown();
  }
}
