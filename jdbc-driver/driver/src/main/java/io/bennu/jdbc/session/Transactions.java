package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.activity.Activity;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.parser.Isolation;
import io.bennu.parser.SessionCommand.Characteristics;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A session's transaction settings, and its open transaction. */
final class Transactions {
  /** The classes of SQLState that another connection's commit or DDL can cause. */
  private static final Set<String> FAULTS_OF_A_WRITE = Set.of("22", "23", "3F", "42", "44", "55");

  private final Environment environment;
  private final Activity activity;
  private final Commands commands;
  private final AtomicWrites writes;
  private final TrustedWrites trusted;
  private boolean autoCommit;
  private Isolation isolation = Isolation.READ_COMMITTED;
  private boolean readOnly;

  /** What BEGIN or SET TRANSACTION said of the open transaction, or of the next. */
  private Characteristics said = Characteristics.NONE;

  private boolean begun;
  private volatile @Nullable Transaction open;

  Transactions(Environment environment, Commands commands) {
    this.environment = environment;
    this.activity = environment.store().activity();
    this.commands = commands;
    this.writes = new AtomicWrites(environment, commands);
    this.trusted = new TrustedWrites(environment, commands, writes);
    autoCommit = !environment.options().phoenixMode();
  }

  /** BEGIN turns it off until the transaction ends. */
  boolean autoCommit() {
    return autoCommit && !begun;
  }

  Isolation isolation() {
    return said.isolation() == null || autoCommit() ? isolation : said.isolation();
  }

  boolean readOnly() {
    return readOnly
        || (!autoCommit() && (commands.inPast() || Boolean.TRUE.equals(said.readOnly())));
  }

  void requireWritable() {
    if (commands.inPast()) {
      endStatement();
      throw SqlError.READ_ONLY.with(
          "The transaction reads AS OF a time, so it is READ ONLY. End it before writing.");
    } else if (readOnly()) {
      throw SqlError.READ_ONLY.with(
          readOnly
              ? "The connection is read-only. Call setReadOnly(false) to write."
              : "The transaction is READ ONLY. End it before writing.");
    }
  }

  /** Under auto-commit, a time that SET TRANSACTION gave is for one statement. */
  void endStatement() {
    if (commands.inPast() && autoCommit()) {
      rollback();
    }
  }

  /** Turning it on commits the open transaction. */
  void setAutoCommit(boolean on, Interrupter interrupter) {
    if (on && !autoCommit()) {
      commit(interrupter);
    }
    autoCommit = on;
  }

  /** {@code before} is the bound of its AS OF, or {@link ReadView#UNBOUNDED}. */
  void begin(Characteristics wanted, long before) {
    if (begun || hasWrites()) {
      throw SqlError.BAD_TRANSACTION_STATE.with(
          "A transaction is already open. End it with COMMIT or ROLLBACK before BEGIN.");
    }
    drop();
    said = wanted.over(said);
    begun = true;
    activity.setInTransaction(true);
    readBefore(before);
  }

  private void readBefore(long before) {
    if (before != ReadView.UNBOUNDED) {
      commands.enterPast(before);
    }
  }

  /** {@code before} is as for {@link #begin}. */
  void set(Characteristics wanted, boolean forSession, long before) {
    if (before != ReadView.UNBOUNDED && open != null) {
      throw SqlError.BAD_TRANSACTION_STATE.with(
          "AS OF must come before the transaction reads or writes. Commit or roll back first.");
    } else if (!forSession && commands.inPast() && Boolean.FALSE.equals(wanted.readOnly())) {
      throw SqlError.BAD_TRANSACTION_STATE.with(
          "The transaction reads AS OF a time, so it cannot become READ WRITE. End it first.");
    }
    Isolation level = wanted.isolation();
    if (level != null && level != isolation()) {
      if (hasWrites() || (open != null && !forSession)) {
        throw SqlError.BAD_TRANSACTION_STATE.with(
            "The isolation level cannot change in the middle of a transaction. Commit or roll back first.");
      }
      drop();
    }
    if (!forSession) {
      said = wanted.over(said);
      readBefore(before);
      return;
    }
    if (level != null) {
      isolation = level;
      said = new Characteristics(null, said.readOnly());
    }
    readOnly = wanted.readOnly() == null ? readOnly : wanted.readOnly();
  }

  boolean hasWrites() {
    return open != null && !open.writes.isEmpty();
  }

  /** Whether {@link #rollback} would change nothing. */
  boolean isIdle() {
    return open == null && !begun && said.equals(Characteristics.NONE) && !commands.inPast();
  }

  /** The open transaction, begun if need be; null under auto-commit. */
  @Nullable
  Transaction join(Interrupter interrupter) {
    if (autoCommit()) {
      return null;
    }
    Transaction transaction = transaction();
    if (!trusted.isEmpty()) {
      trusted.settle(transaction, interrupter, this::rollback);
    }
    return transaction;
  }

  /** The same for a query, which at READ COMMITTED begins none. */
  @Nullable
  Transaction joinToRead(SharedPlan plan, Interrupter interrupter) {
    if (open == null
        && !plan.transactional
        && isolation() == Isolation.READ_COMMITTED
        && !commands.inPast()) {
      return null;
    }
    Transaction transaction = join(interrupter);
    if (transaction != null) {
      transaction.use(plan);
    }
    return transaction;
  }

  private Transaction transaction() {
    if (open == null) {
      open = commands.inPast()
          ? Transaction.inPast(commands.environment())
          : new Transaction(environment, isolation(), false);
      activity.setInTransaction(true);
    }
    return open;
  }

  /** Adds the steps to the open transaction, or under auto-commit commits them. */
  void write(List<Step> steps, Outcome outcome) {
    if (autoCommit()) {
      writes.commit(steps, isolation, outcome);
    } else if (steps.size() == 1
        && !(trusted.isEmpty() && hasWrites())
        && trusted.accepts(steps.get(0))) {
      trusted.add(steps.get(0), transaction(), outcome);
    } else {
      writes.buffer(steps, requireNonNull(join(outcome.interrupter)), outcome);
    }
  }

  /** Commits the steps, whether or not a transaction is open. */
  void writeAtOnce(List<Step> steps, Outcome outcome) {
    writes.commit(steps, isolation(), outcome);
  }

  /** Ends the transaction, whether or not the commit succeeds. */
  void commit(Interrupter interrupter) {
    try {
      if (open != null) {
        commit(open, interrupter);
      }
    } finally {
      rollback();
    }
  }

  private void commit(Transaction transaction, Interrupter interrupter) {
    try {
      transaction.commit();
    } catch (BennuException e) {
      if (e.error() == SqlError.STALE_SCHEMA && !trusted.isEmpty()) {
        trusted.settle(transaction, interrupter, this::rollback);
        commit(transaction, interrupter);
        return;
      }
      // Each statement checked its keys and its table, so another connection has come between.
      throw e.error() == SqlError.DUPLICATE_KEY || e.error() == SqlError.STALE_SCHEMA
          ? overtaken(e)
          : e;
    }
  }

  /**
   * For the failure of a write that had once succeeded, unless the connection or the store failed.
   */
  static BennuException overtaken(BennuException cause) {
    if (!FAULTS_OF_A_WRITE.contains(cause.error().sqlState().substring(0, 2))) {
      return cause;
    }
    return SqlError.CONFLICT.with(
        "The transaction was rolled back, as another connection changed what it wrote to. Run it again. "
            + cause.getMessage(),
        cause);
  }

  void rollback() {
    begun = false;
    said = Characteristics.NONE;
    commands.leavePast();
    drop();
  }

  /** Frees the open transaction's files, from any thread. The session is closing. */
  void abandon() {
    Transaction ending = open;
    if (ending != null) {
      ending.overflow.close();
    }
  }

  private void drop() {
    Transaction ending = open;
    open = null;
    activity.setInTransaction(begun);
    trusted.clear();
    if (ending != null) {
      ending.close();
    }
  }
}
