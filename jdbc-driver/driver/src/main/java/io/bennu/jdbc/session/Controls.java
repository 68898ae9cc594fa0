package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.NameSearch;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Moment;
import io.bennu.exec.CompiledMoment;
import io.bennu.parser.SessionCommand;
import io.bennu.planner.PlannedStatement;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the statements that change the session itself and return no rows. */
final class Controls {
  private static final Set<String> SYSTEM_SCHEMAS = Set.of("SYSTEM", "INFORMATION_SCHEMA");

  final Cursors cursors;
  final Savepoints savepoints;
  private final Environment environment;
  private final Commands commands;
  private final Transactions transactions;

  Controls(Environment environment, Commands commands, Transactions transactions, Cursors cursors) {
    this.environment = environment;
    this.commands = commands;
    this.transactions = transactions;
    this.cursors = cursors;
    this.savepoints = new Savepoints(transactions);
  }

  void run(Command statement, Parameters bound, Interrupter interrupter) {
    SessionCommand command = requireNonNull(statement.control());
    if (command instanceof SessionCommand.Begin begin) {
      transactions.begin(begin.characteristics(), before(statement, bound));
    } else if (command instanceof SessionCommand.End end) {
      if (end.commit()) {
        transactions.commit(interrupter);
      } else {
        transactions.rollback();
      }
    } else if (command instanceof SessionCommand.SetTransaction set) {
      transactions.set(set.characteristics(), set.forSession(), before(statement, bound));
    } else if (command instanceof SessionCommand.Savepoint set) {
      savepoints.set(set.name(), interrupter);
    } else if (command instanceof SessionCommand.RollbackTo to) {
      savepoints.rollbackTo(savepoints.named(to.savepoint(), interrupter), interrupter);
    } else if (command instanceof SessionCommand.Release release) {
      savepoints.release(savepoints.named(release.savepoint(), interrupter), interrupter);
    } else if (command instanceof SessionCommand.Use use) {
      use(use.schema());
    } else if (command instanceof SessionCommand.Declare declare) {
      cursors.declare(declare, statement.schema, bound);
    } else if (command instanceof SessionCommand.Open open) {
      cursors.open(open.cursor(), interrupter);
    } else {
      cursors.close(((SessionCommand.Close) command).cursor());
    }
  }

  /** The bound that the statement's AS OF sets, or {@link ReadView#UNBOUNDED}. */
  private long before(Command statement, Parameters bound) {
    if (((PlannedStatement.Control) statement.statement()).time() == null) {
      return ReadView.UNBOUNDED;
    }
    Prepared prepared = commands.current(statement);
    Moment time = requireNonNull(((PlannedStatement.Control) prepared.plan.statement).time());
    @Nullable Object[] arguments = prepared.given(bound, 0, 0);
    arguments[prepared.parameterCount] = environment.options().now();
    return new CompiledMoment(time.map(environment.sequences()::bind)).before(arguments);
  }

  boolean hasLeftovers() {
    return !transactions.isIdle()
        || !cursors.isEmpty()
        || environment.sequences().hasCurrentValues();
  }

  void dropLeftovers() {
    transactions.rollback();
    environment.sequences().forgetCurrentValues();
    cursors.closeAll();
  }

  private void use(String schema) {
    if (!schema.isEmpty() && !exists(schema)) {
      throw SqlError.UNKNOWN_SCHEMA.with(
          "Schema " + schema + " does not exist. Check its name, or run CREATE SCHEMA first.");
    }
    commands.setDefaultSchema(schema);
  }

  /** A schema also exists by holding something. */
  private boolean exists(String schema) {
    Store store = environment.store();
    NameSearch inside = NameSearch.exactly(schema, null);
    return SYSTEM_SCHEMAS.contains(schema)
        || store.object(CatalogObject.Kind.SCHEMA, new TableName("", schema)).isPresent()
        || !store.tables(environment.options().before(), inside).isEmpty()
        || !store.objects(CatalogObject.Kind.SEQUENCE, inside).isEmpty()
        || !store.objects(CatalogObject.Kind.VIEW, inside).isEmpty();
  }
}
