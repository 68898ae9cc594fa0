package io.bennu.avatica.thin;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.cell.CellScan;
import io.bennu.api.cell.Mutated;
import io.bennu.api.cell.RowMutation;
import io.bennu.jdbc.session.CellCalls;
import io.bennu.jdbc.session.Interrupter;
import io.bennu.jdbc.session.Rows;
import java.time.Duration;
import java.util.List;

/** Takes the cell API's calls to a session in a server, under the backend's lock. */
record ThinCells(ThinBackend backend, ThinChannel channel) implements CellCalls {
  private HttpLink.Response send(Call call, boolean mayCommit) {
    synchronized (backend) {
      return channel.send(call, mayCommit, Duration.ZERO);
    }
  }

  private Reply.Answer ask(Call call, boolean mayCommit) {
    return requireNonNull(ThinChannel.succeeded(send(call, mayCommit)).reply().answer());
  }

  @Override
  public TableName resolve(String name) {
    return ((Reply.Name) ask(new Call.ResolveTable(name), false)).table();
  }

  @Override
  public void define(RawDdl ddl) {
    ThinChannel.succeeded(send(new Call.DefineRaw(ddl), true));
  }

  @Override
  public Rows read(CellScan scan, long before, Interrupter interrupter) {
    synchronized (backend) {
      Call call = new Call.ReadCells(scan, before);
      return Rows.of(SHAPE, new ThinCursor(channel, send(call, false)), interrupter);
    }
  }

  @Override
  public Mutated mutate(TableName table, List<RowMutation> rows) {
    return ((Reply.Outcome) ask(new Call.Mutate(table, rows), true)).mutated();
  }
}
