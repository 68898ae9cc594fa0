package io.bennu.jdbc.session;

import io.bennu.api.Contention;
import io.bennu.api.Store;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.parser.Isolation;
import io.bennu.planner.PlannedStatement.Verb;
import java.util.List;

/**
 * Runs a list of writes so that all take effect or none, and retries what the user must not see.
 */
final class AtomicWrites {
  private final Environment environment;
  private final Store store;
  private final SessionOptions options;
  private final Commands commands;
  private final DirectCommits direct;

  AtomicWrites(Environment environment, Commands commands) {
    this.environment = environment;
    this.store = environment.store();
    this.options = environment.options();
    this.commands = commands;
    this.direct = new DirectCommits(environment);
  }

  /** Commits the steps. After a lost conflict they run again, under a table's lock. */
  void commit(List<Step> steps, Isolation isolation, Outcome outcome) {
    int losses = 0;
    int replans = 0;
    while (true) {
      refresh(steps, outcome);
      Contention contention = steps.get(0).write().contention;
      try {
        if (steps.size() > 1 || !direct.commit(steps.get(0), isolation, outcome)) {
          commitBuffered(steps, isolation, outcome, contention.takesLock() ? losses : -1);
        }
        return;
      } catch (BennuException e) {
        if (e.error() == SqlError.CONFLICT) {
          losses++;
          contention.lost();
        } else if (++replans > Commands.MAX_REPLANS || !foundStalePlan(steps, e)) {
          throw e;
        }
      }
      outcome.interrupter.check();
    }
  }

  /**
   * @param lockTurn negative for no lock. A session holds one, so a batch over several tables tries
   *     each in turn.
   */
  private void commitBuffered(
      List<Step> steps, Isolation isolation, Outcome outcome, int lockTurn) {
    try (Transaction automatic = new Transaction(environment, isolation, true)) {
      if (lockTurn >= 0) {
        long[] tables = steps.stream()
            .mapToLong(step -> step.write().modify.table().id())
            .distinct()
            .toArray();
        store.lockTable(tables[lockTurn % tables.length]);
      }
      bufferOnce(steps, automatic, outcome);
      automatic.commit();
    } finally {
      if (lockTurn >= 0) {
        store.unlockTable();
      }
    }
  }

  /** Adds the steps to the transaction. */
  void buffer(List<Step> steps, Transaction transaction, Outcome outcome) {
    for (int replans = 0; ; replans++) {
      refresh(steps, outcome);
      try {
        bufferOnce(steps, transaction, outcome);
        return;
      } catch (BennuException e) {
        if (replans == Commands.MAX_REPLANS || !foundStalePlan(steps, e)) {
          throw e;
        }
      }
      outcome.interrupter.check();
    }
  }

  private void refresh(List<Step> steps, Outcome outcome) {
    if (outcome.returned != null) {
      outcome.returned.release();
      outcome.returned = null;
    }
    for (int i = 0; i < steps.size(); i++) {
      Verb verb = commands.current(steps.get(i).command()).write().modify.verb();
      if (options.hasScn() && verb != Verb.UPSERT && verb != Verb.DELETE) {
        throw SqlError.UNSUPPORTED.with(
            verb.words() + " cannot run on a connection with CurrentSCN. Use UPSERT or DELETE.");
      }
    }
  }

  private void bufferOnce(List<Step> steps, Transaction transaction, Outcome outcome) {
    try {
      for (int i = 0; i < steps.size(); i++) {
        outcome.interrupter.check();
        transaction.use(steps.get(i).command().prepared.plan);
        new Writer(steps.get(i), transaction, outcome).run();
      }
      Constraints.check(steps, transaction, store, outcome.interrupter);
    } catch (RuntimeException | Error e) {
      transaction.undoStatement();
      throw e;
    }
    transaction.keepStatement();
  }

  /** A value that a cached plan refuses may suit the table as it is now. */
  private boolean foundStalePlan(List<Step> steps, BennuException failure) {
    boolean refusedByStore = failure.error() == SqlError.STALE_SCHEMA;
    if (!refusedByStore
        && failure.error() != SqlError.NULL_NOT_ALLOWED
        && failure.error() != SqlError.OUTSIDE_VIEW
        && !failure.error().sqlState().startsWith("22")) {
      return false;
    }
    boolean found = refusedByStore;
    for (SharedPlan plan :
        steps.stream().map(step -> step.command().prepared.plan).distinct().toList()) {
      found |= !plan.verify(store, options.before());
      if (refusedByStore && plan.canBeRefusedUnchanged()) {
        plan.markStale();
      }
    }
    return found;
  }
}
