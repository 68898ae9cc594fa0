package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.activity.Activity;
import io.bennu.api.admin.AdminReply;
import io.bennu.api.admin.CopyRequest;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.jdbc.buffer.WriteBuffer;
import io.bennu.parser.Isolation;
import io.bennu.parser.Lexer;
import io.bennu.parser.SessionCommand;
import io.bennu.parser.SessionCommand.Characteristics;
import io.bennu.parser.TypeNames;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.PlanningContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection's state, and the way in to everything that it runs. Calls take turns on the
 * session's lock; {@link #close} and {@link Interrupter#cancel} do not wait for it.
 */
public final class Session implements Backend {
  private final Store store;
  private final Activity activity;
  private final SessionOptions options;
  private final long mostBuffered;
  private final PlanCache plans;
  private final Commands commands;
  private final Fitting fitting;
  private final Transactions transactions;
  private final Queries queries;
  private final Definer definer;
  private final Controls controls;
  private final CellCalls cells;

  /** For the work of calls that belong to no statement. */
  private final Interrupter own;

  private volatile boolean closed;

  public Session(Store store, SessionOptions options) {
    this.store = store;
    this.activity = store.activity();
    this.options = options;
    Environment environment = new Environment(store, options);
    plans = environment.plans();
    mostBuffered = environment.mostBuffered();
    commands = new Commands(environment);
    fitting = new Fitting(this, commands, options.phoenixMode());
    transactions = new Transactions(environment, commands);
    queries = new Queries(commands, transactions);
    definer = new Definer(environment, commands, transactions);
    controls = new Controls(environment, commands, transactions, new Cursors(commands, queries));
    cells = new SessionCells(this, environment, transactions);
    own = newInterrupter();
    activity.onCancelled(this::close);
  }

  /** For a caller that uses the connection for nothing else meanwhile. */
  public Store store() {
    return store;
  }

  @Override
  public Parameters newBatch(int width, int capacity) {
    return Parameters.batch(width, capacity).spilling(mostBuffered, SpilledCells::new);
  }

  @Override
  public synchronized Optional<BlindStream> stream(Compiled compiled) {
    Command command = (Command) compiled;
    transactions.requireWritable();
    command.prepared.plan.verify(store, options.before());
    return command.isWrite()
            && transactions.autoCommit()
            && commands.current(command).write().isBlindUpsert()
        ? Optional.of(new BlindStream(command, begin(command.shown()), own))
        : Optional.empty();
  }

  @Override
  public synchronized boolean beginDraft(Compiled createTable) {
    transactions.requireWritable();
    definer.draft((Command) createTable, Ddl.DraftTable::new, own);
    return true;
  }

  @Override
  public synchronized void endDraft(Compiled createTable, boolean keep) {
    definer.draft((Command) createTable, create -> new Ddl.EndDraft(create.table(), keep), own);
  }

  @Override
  public void cancelWork() {
    store.cancel();
  }

  @Override
  public boolean isQueryCancelled() {
    return activity.isCancelled();
  }

  @Override
  public synchronized Command prepare(String written, @Nullable GeneratedKeys keys) {
    try {
      return resolve(written, keys);
    } catch (RuntimeException | Error e) {
      activity.countFailure(SqlError.of(e));
      throw e;
    }
  }

  private Command resolve(String written, @Nullable GeneratedKeys keys) {
    String sql = options.insertIsUpsert() ? asUpsert(written) : written;
    Command command = commands.resolve(sql, commands.defaultSchema(), Occasion.PREPARING);
    if (keys != null
        && command.statement() instanceof PlannedStatement.Modify modify
        && modify.returning() == null) {
      command = commands.resolve(keys.rewrite(sql, options.phoenixMode(), modify), command.schema);
      command.returnsOnlyKeys = true;
    }
    return command;
  }

  private String asUpsert(String sql) {
    Lexer lexer = new Lexer(sql, options.phoenixMode());
    lexer.next();
    return sql.substring(lexer.start(), lexer.end()).equalsIgnoreCase("INSERT")
        ? sql.substring(0, lexer.start()) + "UPSERT" + sql.substring(lexer.end())
        : sql;
  }

  @Override
  public Command fitted(Compiled compiled, Parameters rows) {
    return fitting.fit((Command) compiled, rows);
  }

  @Override
  public synchronized Optional<ResultShape> describe(Compiled compiled) {
    Command command = (Command) compiled;
    if (command.control() instanceof SessionCommand.Fetch fetch) {
      return controls.cursors.shape(fetch.cursor());
    }
    return Optional.ofNullable(commands.confirmed(command).plan.shape)
        .filter(unused -> command.returnsRows());
  }

  @Override
  public synchronized Rows query(Compiled compiled, Parameters bound, Interrupter interrupter) {
    Command command = (Command) compiled;
    Reporter statement = begin(command.shown());
    try {
      statement.enter(interrupter);
      return open(command, bound, interrupter).ending(statement);
    } catch (RuntimeException | Error e) {
      statement.end(e);
      throw e;
    } finally {
      statement.exit(interrupter);
    }
  }

  /** Needs the session's lock. */
  Reporter begin(Supplier<String> sql) {
    return new Reporter(activity, activity.begin(sql));
  }

  private Rows open(Command command, Parameters bound, Interrupter interrupter) {
    try {
      return command.control() instanceof SessionCommand.Fetch fetch
          ? controls.cursors.fetch(fetch, interrupter)
          : queries.open(command, bound, interrupter);
    } catch (BennuException e) {
      return queries.open(fitting.afterFailure(command, bound, e), bound, interrupter);
    }
  }

  @Override
  public synchronized @Nullable Rows update(
      Compiled compiled, Parameters bound, long[] counts, Interrupter interrupter) {
    Command command = (Command) compiled;
    Reporter statement = begin(command.shown());
    try {
      statement.enter(interrupter);
      return run(command, bound, counts, interrupter);
    } catch (RuntimeException | Error e) {
      statement.end(e);
      throw e;
    } finally {
      statement.exit(interrupter);
      statement.end(null);
    }
  }

  private @Nullable Rows run(
      Command command, Parameters bound, long[] counts, Interrupter interrupter) {
    requireUpdate(command, bound);
    if (!command.isWrite()) {
      for (int i = 0; i < counts.length; i++) {
        counts[i] = runAlone(command, bound, interrupter);
      }
      return null;
    }
    try {
      return write(command, bound, counts, interrupter);
    } catch (BennuException e) {
      return write(fitting.afterFailure(command, bound, e), bound, counts, interrupter);
    }
  }

  private @Nullable Rows write(
      Command command, Parameters bound, long[] counts, Interrupter interrupter) {
    Outcome outcome = new Outcome(counts, interrupter);
    transactions.write(List.of(new Step(command, bound, 0)), outcome);
    return outcome.returned == null
        ? null
        : Rows.of(requireNonNull(command.prepared.plan.shape), outcome.returned, interrupter);
  }

  @Override
  public synchronized void updateAll(
      List<String> batch, LongConsumer done, Interrupter interrupter) {
    if (!batch.isEmpty()) {
      ShownSql first = new ShownSql(batch.get(0));
      int count = batch.size();
      String note = count == 1 ? "" : "/* the first of " + count + " */ ";
      begin(() -> Activity.cut(note + first.get(), Activity.MAX_SQL_LENGTH))
          .run(interrupter, () -> runAll(batch, done, interrupter));
    }
  }

  private void runAll(List<String> batch, LongConsumer done, Interrupter interrupter) {
    List<Step> steps = new ArrayList<>();
    long held = 0;
    Outcome outcome = new Outcome(new long[batch.size()], interrupter);
    for (int entry = 0; entry < batch.size(); entry++) {
      Command command;
      try {
        command = resolve(batch.get(entry), null);
        requireUpdate(command, new Parameters(command.parameterTypes().size()));
        if (command.returnsRows()) {
          throw SqlError.INVALID_SQL.with(
              "RETURNING in a batch needs a PreparedStatement, whose getGeneratedKeys has the rows.");
        }
      } catch (BennuException e) {
        throw e.at("Batch entry " + (entry + 1));
      }
      if (command.isWrite()) {
        steps.add(new Step(command, Parameters.NONE, entry));
        held += Step.bytesFor(batch.get(entry));
        WriteBuffer.checkSize(0, held);
      } else {
        flush(steps, outcome, done);
        done.accept(runAlone(command, Parameters.NONE, interrupter));
      }
    }
    flush(steps, outcome, done);
  }

  private void flush(List<Step> steps, Outcome outcome, LongConsumer done) {
    if (!steps.isEmpty()) {
      transactions.write(steps, outcome);
      steps.forEach(step -> done.accept(outcome.counts[step.firstEntry()]));
      steps.clear();
    }
  }

  private void requireUpdate(Command command, Parameters bound) {
    if (command.returnsRows() && !command.isWrite()) {
      throw SqlError.INVALID_SQL.with("The statement returns rows. Run it with executeQuery.");
    } else if (command.isWrite()) {
      transactions.requireWritable();
    }
    bound.requireAllSet();
  }

  private long runAlone(Command command, Parameters bound, Interrupter interrupter) {
    if (bound.rowCount() > 1 && bound.width() > 0) {
      throw SqlError.INVALID_SQL.with("Only a write can take a batch of parameters.");
    }
    if (command.control() == null) {
      return definer.run(command, bound, interrupter);
    }
    controls.run(command, bound, interrupter);
    return 0;
  }

  @Override
  public synchronized void commit() {
    begin(() -> "COMMIT").run(own, () -> transactions.commit(own));
  }

  @Override
  public synchronized void rollback() {
    transactions.rollback();
  }

  @Override
  public synchronized long setSavepoint(@Nullable String name) {
    return controls.savepoints.set(name, own);
  }

  @Override
  public synchronized void rollbackTo(long savepoint) {
    controls.savepoints.rollbackTo(savepoint, own);
  }

  @Override
  public synchronized void releaseSavepoint(long savepoint) {
    controls.savepoints.release(savepoint, own);
  }

  @Override
  public synchronized boolean hasLeftovers() {
    return controls.hasLeftovers();
  }

  @Override
  public synchronized void dropLeftovers() {
    controls.dropLeftovers();
  }

  @Override
  public synchronized boolean autoCommit() {
    return transactions.autoCommit();
  }

  @Override
  public synchronized void setAutoCommit(boolean on) {
    transactions.setAutoCommit(on, own);
  }

  @Override
  public synchronized Isolation isolation() {
    return transactions.isolation();
  }

  @Override
  public synchronized void setIsolation(Isolation isolation) {
    transactions.set(new Characteristics(isolation, null), true, ReadView.UNBOUNDED);
  }

  @Override
  public synchronized boolean readOnly() {
    return transactions.readOnly();
  }

  @Override
  public synchronized void setReadOnly(boolean on) {
    transactions.set(new Characteristics(null, on), true, ReadView.UNBOUNDED);
  }

  @Override
  public synchronized String defaultSchema() {
    return commands.defaultSchema();
  }

  @Override
  public synchronized void setDefaultSchema(String schema) {
    commands.setDefaultSchema(schema);
  }

  /** Reads the catalog as the session sees it. Hold the session's lock while using it. */
  public synchronized PlanningContext catalog() {
    return plans.catalog(commands.defaultSchema());
  }

  @Override
  public DataType type(String spelling) {
    return TypeNames.parse(spelling).type();
  }

  @Override
  public synchronized void setApplication(String name) {
    activity.setApplication(name);
  }

  @Override
  public synchronized void ping(Duration timeout) {
    store.ping(timeout);
  }

  @Override
  public AdminReply copy(CopyRequest step) {
    return store().administer(step);
  }

  @Override
  public CellCalls cells() {
    return cells;
  }

  @Override
  public boolean isClosed() {
    return closed;
  }

  @Override
  public void close() {
    closed = true;
    store.close();
    transactions.abandon();
  }
}
