package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Snapshot;
import io.bennu.api.Write;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.jdbc.buffer.WriteBuffer;
import io.bennu.planner.PlannedStatement;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Opens queries, in the session's transaction if it has one. */
final class Queries {
  private final Commands commands;
  private final Transactions transactions;

  Queries(Commands commands, Transactions transactions) {
    this.commands = commands;
    this.transactions = transactions;
  }

  private SessionOptions options() {
    return commands.environment().options();
  }

  private Reading latest(Interrupter interrupter) {
    ReadView view = options().hasScn() ? new ReadView(null, options().before()) : ReadView.LATEST;
    return new Reading(view, null, interrupter);
  }

  /** Runs a query or an EXPLAIN, and plans it again if it is stale. */
  Rows open(Command command, Parameters bound, Interrupter interrupter) {
    try {
      return openCurrent(command, bound, interrupter);
    } finally {
      transactions.endStatement();
    }
  }

  private Rows openCurrent(Command command, Parameters bound, Interrupter interrupter) {
    for (int replans = 0; ; replans++) {
      Prepared prepared = command.prepared.plan.dependencies.listedCatalog()
          ? commands.current(command, Occasion.runWith(bound))
          : commands.current(command);
      Prepared run = prepared;
      try {
        run = prepared.limitedTo(command.maxRows);
        return run.plan.statement instanceof PlannedStatement.Query query
            ? open(query, run, command.values(bound), interrupter)
            : explain(prepared, bound, interrupter);
      } catch (BennuException e) {
        if (e.error() != SqlError.STALE_SCHEMA || replans == Commands.MAX_REPLANS) {
          throw e;
        }
        prepared.plan.markStale();
        run.plan.markStale();
      }
    }
  }

  private Rows open(
      PlannedStatement.Query query, Prepared prepared, Parameters values, Interrupter interrupter) {
    values.requireAllSet();
    ResultShape shape = requireNonNull(prepared.plan.shape);
    if (!query.locks().isEmpty() && !transactions.autoCommit()) {
      return Rows.of(shape, lock(query, prepared, values, interrupter), interrupter);
    }
    return Rows.of(shape, read(prepared, values, interrupter), interrupter);
  }

  private Cursor read(Prepared prepared, Parameters values, Interrupter interrupter) {
    Transaction transaction = transactions.joinToRead(prepared.plan, interrupter);
    Reading reading = transaction == null
        ? latest(interrupter)
        : transaction.reading(transaction.fixedSnapshot(), interrupter);
    return transaction == null || reading.own() == null
        ? prepared.open(values, 0, reading)
        : transaction.hold(() -> prepared.open(values, 0, reading));
  }

  /** Reads all rows, so that they are locked however few the caller goes on to fetch. */
  private HeldRows lock(
      PlannedStatement.Query query, Prepared prepared, Parameters values, Interrupter interrupter) {
    transactions.requireWritable();
    if (options().hasScn()) {
      throw SqlError.UNSUPPORTED.with("FOR UPDATE cannot run on a connection with CurrentSCN.");
    }
    Transaction transaction = requireNonNull(transactions.join(interrupter));
    transaction.use(prepared.plan);
    List<DataType> types = query.plan().types();
    HeldRows result = new HeldRows(types.subList(0, query.columns().size()));
    Snapshot snapshot = transaction.snapshot();
    boolean found = false;
    try (Cursor cursor = prepared.open(values, 0, transaction.reading(snapshot, interrupter))) {
      for (Batch rows = cursor.next(); rows != null; rows = cursor.next()) {
        found = true;
        result.add(rows, 0, rows.rowCount());
        for (PlannedStatement.Lock lock : query.locks()) {
          lock(lock, rows, types, snapshot, transaction.writes);
        }
        transaction.writes.makeRoom();
      }
    } catch (RuntimeException | Error e) {
      transaction.undoStatement();
      throw e;
    }
    if (!found) {
      transaction.releaseSnapshot();
    }
    transaction.keepStatement();
    return result;
  }

  private static void lock(
      PlannedStatement.Lock lock,
      Batch rows,
      List<DataType> types,
      Snapshot snapshot,
      WriteBuffer writes) {
    List<Integer> key = lock.action().fields();
    // A row that an outer join made up has no key.
    int[] stored = IntStream.range(0, rows.rowCount())
        .map(rows::position)
        .filter(position -> key.stream().anyMatch(field -> !rows.column(field).isNull(position)))
        .toArray();
    RowWriter writer = new RowWriter(
        lock.table(), List.of(), Write.Kind.LOCK, lock.action().columns(), false, true);
    BatchBuilder out = writes
        .locks(lock.table().table())
        .rows(writer.layout, writer.kind, snapshot, stored.length);
    writer.appendRows(out, rows.select(stored, stored.length), key, types);
  }

  private Rows explain(Prepared prepared, Parameters bound, Interrupter interrupter) {
    Analysis analysis = new Analysis(prepared);
    PlannedStatement.Explain explain = (PlannedStatement.Explain) prepared.plan.statement;
    String total = null;
    if (explain.analyze()) {
      bound.requireAllSet();
      if (!(explain.statement() instanceof PlannedStatement.Modify modify && modify.listed())) {
        Prepared measured = new Prepared(prepared.plan, prepared.environment, analysis);
        total = analysis.run(() -> read(measured, bound, interrupter));
      }
    }
    boolean known = bound.allSet() && prepared.plan.subqueries.isEmpty();
    @Nullable Object[] arguments = known ? prepared.arguments(bound, 0, latest(interrupter)) : null;
    return Rows.of(
        interrupter.session(),
        Explanation.SHAPE,
        Explanation.rows(analysis, total, options().before(), arguments));
  }
}
