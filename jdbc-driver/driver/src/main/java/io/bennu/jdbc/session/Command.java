package io.bennu.jdbc.session;

import io.bennu.api.type.DataType;
import io.bennu.parser.SessionCommand;
import io.bennu.planner.PlannedStatement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement's text, bound to its current plan. A session plans it again when that is stale. */
public final class Command implements Compiled {
  final String sql;

  /** The default schema when it was prepared. */
  final String schema;

  Prepared prepared;

  /** The values that were lifted out of the text, if its plan is for the text without them. */
  @Nullable
  Parameters literals;

  /** Whether its RETURNING was added to give generated keys. */
  boolean returnsOnlyKeys;

  long maxRows;

  /** The command that this one is a variant of, with casts, or else itself. */
  Command written = this;

  private @Nullable ShownSql shown;

  Command(String sql, String schema, Prepared prepared, @Nullable Parameters literals) {
    this.sql = sql;
    this.schema = schema;
    this.prepared = prepared;
    this.literals = literals;
  }

  @Override
  public List<DataType> parameterTypes() {
    return literals != null ? List.of() : prepared.plan.statement.parameterTypes();
  }

  @Override
  public boolean returnsRows() {
    return (prepared.plan.shape != null && !returnsOnlyKeys)
        || control() instanceof SessionCommand.Fetch;
  }

  @Override
  public boolean isWrite() {
    return statement() instanceof PlannedStatement.Modify;
  }

  @Override
  public void setMaxRows(long rows) {
    maxRows = rows;
  }

  /** As it was written. */
  ShownSql shown() {
    if (written.shown == null) {
      written.shown = new ShownSql(written.sql);
    }
    return written.shown;
  }

  PlannedStatement statement() {
    return prepared.plan.statement;
  }

  @Nullable
  SessionCommand control() {
    return statement() instanceof PlannedStatement.Control control ? control.command() : null;
  }

  /** One that keeps today's plan when this one is planned again. */
  Command copy() {
    return new Command(sql, schema, prepared, literals);
  }

  /** The values to run the plan with. */
  Parameters values(Parameters bound) {
    return literals != null ? literals : bound;
  }

  /** The row of {@link #values} that stands for a row of the bound values. */
  int row(int boundRow) {
    return literals != null ? 0 : boundRow;
  }
}
