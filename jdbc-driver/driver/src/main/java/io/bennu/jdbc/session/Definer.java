package io.bennu.jdbc.session;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.admin.MonitorRequest;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Flashback;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Expr;
import io.bennu.api.type.DataType;
import io.bennu.exec.CompiledMoment;
import io.bennu.parser.SqlText;
import io.bennu.planner.PlannedStatement;
import io.bennu.planner.schema.DdlParameters;
import java.util.List;
import java.util.function.Function;

/** Runs DDL. It takes effect at once, and neither commits nor joins an open transaction. */
final class Definer {
  private final Environment environment;
  private final Commands commands;
  private final Transactions transactions;

  Definer(Environment environment, Commands commands, Transactions transactions) {
    this.environment = environment;
    this.commands = commands;
    this.transactions = transactions;
  }

  /** Returns the number of rows that a CREATE TABLE AS or a FLASHBACK wrote. */
  long run(Command command, Parameters bound, Interrupter interrupter) {
    if (bound.width() > 0) {
      SqlText text = new SqlText(command.sql, environment.options().phoenixMode());
      Command inlined = commands.resolve(DdlParameters.inline(text, bound::value), command.schema);
      return run(inlined, Parameters.NONE, interrupter);
    }
    if (command.statement() instanceof PlannedStatement.Administer cancel
        && cancel.request() instanceof MonitorRequest) {
      environment.store().administer(cancel.request());
      return 0;
    }
    transactions.requireWritable();
    PlannedStatement statement = commands.current(command).plan.statement;
    if (statement instanceof PlannedStatement.Administer administer) {
      try {
        environment.store().administer(administer.request());
      } finally {
        environment.user().forget();
        environment.plans().catalogChanged();
      }
      return 0;
    }
    PlannedStatement.Define define = (PlannedStatement.Define) statement;
    String fill = define.fill();
    if (fill != null) {
      return createFilled((Ddl.CreateTable) define.ddl().get(0), fill, command.schema, interrupter);
    }
    long rows = 0;
    for (Ddl ddl : define.ddl()) {
      rows += run(withTimeWorkedOut(ddl), interrupter);
    }
    return rows;
  }

  /** Other connections see the table only once it is filled. */
  private long createFilled(
      Ddl.CreateTable create, String insert, String schema, Interrupter interrupter) {
    run(new Ddl.DraftTable(create), interrupter);
    long rows;
    try {
      rows = fill(insert, schema, interrupter);
    } catch (RuntimeException | Error e) {
      try {
        run(new Ddl.EndDraft(create.table(), false), interrupter);
      } catch (BennuException dropFailed) {
        e.addSuppressed(dropFailed);
      }
      throw e;
    }
    run(new Ddl.EndDraft(create.table(), true), interrupter);
    return rows;
  }

  /** Runs the step that begins or ends the draft of a plain CREATE TABLE. */
  void draft(Command command, Function<Ddl.CreateTable, Ddl> step, Interrupter interrupter) {
    if (command.control() == null
        && commands.current(command).plan.statement instanceof PlannedStatement.Define define
        && define.fill() == null
        && define.ddl().size() == 1
        && define.ddl().get(0) instanceof Ddl.CreateTable create) {
      run(step.apply(create), interrupter);
    } else {
      throw SqlError.INVALID_SQL.with("Only a plain CREATE TABLE can make a draft.");
    }
  }

  /** The store knows neither the client's clock nor its session's values. */
  private Ddl withTimeWorkedOut(Ddl ddl) {
    if (!(ddl instanceof Flashback.ToTime flashback)) {
      return ddl;
    }
    long millis = new CompiledMoment(flashback.time().map(environment.sequences()::bind))
        .millis(new Object[] {environment.options().now()});
    return new Flashback.ToTime(
        ddl.table(), flashback.time().map(time -> new Expr.Literal(millis, DataType.BIGINT)));
  }

  /** Rows that may come of uncommitted writes stay uncommitted with them. */
  private long fill(String insert, String schema, Interrupter interrupter) {
    List<Step> steps = List.of(new Step(commands.resolve(insert, schema), Parameters.NONE, 0));
    Outcome outcome = new Outcome(new long[1], interrupter);
    if (transactions.hasWrites()) {
      transactions.write(steps, outcome);
    } else {
      transactions.writeAtOnce(steps, outcome);
    }
    return outcome.counts[0];
  }

  private long run(Ddl ddl, Interrupter interrupter) {
    Store store = environment.store();
    Transaction transaction = transactions.hasWrites() ? transactions.join(interrupter) : null;
    boolean removesRows = ddl instanceof Ddl.DropTable || ddl instanceof Ddl.Truncate;
    long written = transaction != null
            && (removesRows || ddl instanceof Ddl.DropColumns || ddl instanceof Flashback)
        ? store.table(ddl.table(), ReadView.UNBOUNDED).map(TableSchema::id).orElse(-1L)
        : -1;
    if (transaction != null && !removesRows && transaction.writes.holds(written)) {
      throw SqlError.BAD_TRANSACTION_STATE.with("Table " + ddl.table()
          + " has uncommitted writes. Commit or roll back before "
          + (ddl instanceof Flashback ? "a FLASHBACK." : "dropping a column."));
    }
    if (transaction != null && changesWrittenView(ddl, transaction)) {
      throw SqlError.BAD_TRANSACTION_STATE.with("View " + ddl.table()
          + " has uncommitted writes. Commit or roll back before changing it.");
    }
    long rows;
    try {
      rows = store.define(ddl, environment.options().writeTimestamp());
    } finally {
      environment.plans().catalogChanged();
    }
    if (transaction != null && removesRows) {
      transaction.writes.discard(written);
    }
    return rows;
  }

  /** The commit would be refused, as its writes name the view's version. */
  private boolean changesWrittenView(Ddl ddl, Transaction transaction) {
    boolean changesView = ddl instanceof Ddl.AddColumns
        || ddl instanceof Ddl.DropColumns
        || (ddl instanceof ObjectDdl.Drop drop && drop.kind() == CatalogObject.Kind.VIEW);
    return changesView
        && environment
            .store()
            .object(CatalogObject.Kind.VIEW, ddl.table())
            .filter(view -> transaction.writes.reliesOn(view.id()))
            .isPresent();
  }
}
