package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Write;
import io.bennu.api.error.BennuException;
import java.util.ArrayList;
import java.util.List;

/**
 * Lets a transaction of a few plain UPSERTs take one round trip, its commit. Their plans are
 * trusted until then, and the steps are kept so that they can run again if one turns out to be
 * stale.
 */
final class TrustedWrites {
  private static final int MAX_ROWS = 4096;

  private final Environment environment;
  private final Commands commands;
  private final AtomicWrites writes;
  private final List<Step> trusted = new ArrayList<>();
  private int trustedRows;

  TrustedWrites(Environment environment, Commands commands, AtomicWrites writes) {
    this.environment = environment;
    this.commands = commands;
    this.writes = writes;
  }

  boolean isEmpty() {
    return trusted.isEmpty();
  }

  /** Whether the step may be {@linkplain #add added}, if the transaction has no other writes. */
  boolean accepts(Step step) {
    if (trustedRows + (long) step.entries() > MAX_ROWS
        || step.bound().spilled() != null
        || !step.write().isBlind()) {
      return false;
    }
    SharedPlan plan = commands.current(step.command()).plan;
    PreparedWrite write = step.write();
    return write.isBlind()
        && requireNonNull(write.listed).repeatable()
        && write.writers.get(0).kind == Write.Kind.UPSERT
        && !plan.constrained;
  }

  void add(Step step, Transaction transaction, Outcome outcome) {
    transaction.setTrusting(true);
    try {
      writes.buffer(List.of(step), transaction, outcome);
      Parameters values = step.bound();
      if (values.rowCount() == 1) {
        // The statement goes on using its own.
        values = Parameters.batch(values.width(), 1);
        values.addRow(step.bound());
      }
      trusted.add(new Step(step.command().copy(), values, trustedRows));
      trustedRows += step.entries();
    } finally {
      transaction.setTrusting(!trusted.isEmpty());
    }
  }

  /** Checks every plan, and returns whether none of them is stale. */
  private boolean verify() {
    boolean current = true;
    for (SharedPlan plan :
        trusted.stream().map(step -> step.command().prepared.plan).distinct().toList()) {
      current &= plan.verify(environment.store(), environment.options().before());
    }
    return current;
  }

  /**
   * Ends the trust, and writes the rows again if a plan is stale. If that fails, it runs
   * {@code rollBack}.
   */
  void settle(Transaction transaction, Interrupter interrupter, Runnable rollBack) {
    boolean current = verify();
    List<Step> steps = List.copyOf(trusted);
    long[] counts = new long[trustedRows];
    clear();
    transaction.setTrusting(false);
    if (current) {
      return;
    }
    transaction.writes.clear();
    try {
      writes.buffer(steps, transaction, new Outcome(counts, interrupter));
    } catch (BennuException e) {
      rollBack.run();
      throw Transactions.overtaken(e);
    } catch (RuntimeException | Error e) {
      rollBack.run();
      throw e;
    }
  }

  void clear() {
    trusted.clear();
    trustedRows = 0;
  }
}
