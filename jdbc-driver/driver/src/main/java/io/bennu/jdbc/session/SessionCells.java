package io.bennu.jdbc.session;

import io.bennu.api.ReadView;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlNames;
import java.util.List;

/** Takes the cell API's calls to a session's store, under the session's lock. */
record SessionCells(Session session, Environment environment, Transactions transactions)
    implements CellCalls {
  @Override
  public TableName resolve(String name) {
    List<String> parts = SqlNames.parseTable(name)
        .orElseThrow(() ->
            SqlError.INVALID_SQL.with("%s is not a table's name in SQL. Put it in double quotes."
                .formatted(SqlNames.text(name))));
    return parts.size() == 1
        ? new TableName(session.defaultSchema(), parts.get(0))
        : new TableName(parts.get(0), parts.get(1));
  }

  @Override
  public void define(RawDdl ddl) {
    synchronized (session) {
      transactions.requireWritable();
      try {
        environment.store().define(ddl, environment.options().writeTimestamp());
      } finally {
        environment.plans().catalogChanged();
      }
    }
  }

  @Override
  public Rows read(CellScan scan, long before, Interrupter interrupter) {
    ReadView view = new ReadView(null, Math.min(before, environment.options().before()));
    synchronized (session) {
      TableName table = scan.table();
      Reporter statement = session.begin(() -> "/* cell API */ read " + table);
      return statement
          .step(
              interrupter,
              () -> Rows.of(SHAPE, environment.store().readCells(scan, view), interrupter))
          .ending(statement);
    }
  }

  @Override
  public Mutated mutate(TableName table, List<RowMutation> rows) {
    synchronized (session) {
      transactions.requireWritable();
      if (environment.options().hasScn()) {
        throw SqlError.UNSUPPORTED.with(
            "Cells of %s cannot be written under CurrentSCN. Connect without it, and give each put its timestamp."
                .formatted(table));
      }
      return session
          .begin(() -> "/* cell API */ mutate " + table)
          .run(session.newInterrupter(), () -> environment.store().mutate(table, rows));
    }
  }
}
