package io.bennu.jdbc.session;

import io.bennu.api.Store;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.planner.PlannedStatement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a list of writes so that all take effect or none, and retries what the user must not see.
 */
final class AtomicWrites {
  private static final int LOSSES_BEFORE_LOCKING = 2;

  private final Store store;
  private final SessionOptions options;
  private final Commands commands;
  private final Writer writer;

  AtomicWrites(Store store, SessionOptions options, Commands commands) {
    this.store = store;
    this.options = options;
    this.commands = commands;
    this.writer = new Writer(store, options);
  }

  /** Adds the steps to the transaction, or without one commits them. */
  void run(
      List<Step> steps, @Nullable Transaction transaction, long[] counts, Interrupter interrupter) {
    int losses = 0;
    int replans = 0;
    try {
      while (true) {
        for (int i = 0; i < steps.size(); i++) {
          checkAllowed(commands.current(steps.get(i).command()).writer());
        }
        try {
          if (transaction == null) {
            commit(steps, counts, interrupter);
          } else {
            buffer(steps, transaction, counts, interrupter);
          }
          return;
        } catch (BennuException e) {
          if (e.error() == SqlError.CONFLICT && transaction == null) {
            if (++losses >= LOSSES_BEFORE_LOCKING) {
              lock(steps, losses);
            }
          } else if (++replans > Session.MAX_REPLANS || !foundStalePlan(steps, e)) {
            throw e;
          }
        }
        interrupter.check();
      }
    } finally {
      if (losses >= LOSSES_BEFORE_LOCKING) {
        store.unlockTable();
      }
    }
  }

  private void checkAllowed(RowWriter rows) {
    if (options.hasScn()
        && (rows.verb == PlannedStatement.Verb.INSERT
            || rows.verb == PlannedStatement.Verb.UPDATE)) {
      throw SqlError.UNSUPPORTED.with(
          rows.verb + " cannot run on a connection with CurrentSCN. Use UPSERT or DELETE.");
    }
  }

  private void commit(List<Step> steps, long[] counts, Interrupter interrupter) {
    if (steps.size() == 1 && steps.get(0).command().prepared.writer().hasValues()) {
      writer.commitValues(steps.get(0), counts, interrupter);
      return;
    }
    try (Transaction automatic = new Transaction(store, options, Transaction.Mode.AUTOMATIC)) {
      buffer(steps, automatic, counts, interrupter);
      automatic.commit();
    }
  }

  private void buffer(
      List<Step> steps, Transaction transaction, long[] counts, Interrupter interrupter) {
    try {
      for (int i = 0; i < steps.size(); i++) {
        interrupter.check();
        writer.buffer(steps.get(i), transaction, counts, interrupter);
      }
    } catch (RuntimeException | Error e) {
      transaction.undoStatement();
      throw e;
    }
    transaction.keepStatement();
  }

  /** A session holds one lock, so a batch over several tables tries each in turn. */
  private void lock(List<Step> steps, int losses) {
    long[] tables = steps.stream()
        .mapToLong(step -> step.command().prepared.writer().layout.table().id())
        .distinct()
        .toArray();
    if (losses > LOSSES_BEFORE_LOCKING) {
      if (tables.length == 1) {
        return;
      }
      store.unlockTable();
    }
    store.lockTable(tables[losses % tables.length]);
  }

  /** A value that a cached plan refuses may suit the table as it is now. */
  private boolean foundStalePlan(List<Step> steps, BennuException failure) {
    boolean refusedByStore = failure.error() == SqlError.STALE_SCHEMA;
    if (!refusedByStore
        && failure.error() != SqlError.NULL_NOT_ALLOWED
        && !failure.error().sqlState().startsWith("22")) {
      return false;
    }
    boolean found = refusedByStore;
    for (SharedPlan plan :
        steps.stream().map(step -> step.command().prepared.plan).distinct().toList()) {
      found |= !plan.verify(store, options.before());
    }
    return found;
  }
}
