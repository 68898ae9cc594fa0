package io.bennu.jdbc.session;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Commit;
import io.bennu.api.StreamedCommit;
import io.bennu.api.vector.BatchBuilder;
import java.util.List;

/** One commit of a write that reads nothing, run for any number of batches of parameters. */
public final class BlindStream implements AutoCloseable {
  private final Command command;
  private final ListedRows listed;
  private final RowWriter writer;
  private final long timestamp;
  private final Reporter statement;
  private final Interrupter interrupter;
  private final StreamedCommit commit;

  BlindStream(Command current, Reporter statement, Interrupter interrupter) {
    this.statement = statement;
    this.command = current.copy();
    this.listed = requireNonNull(command.prepared.write().listed);
    this.writer = command.prepared.write().writers.get(0);
    this.timestamp = command.prepared.environment.options().writeTimestamp();
    this.interrupter = interrupter;
    this.commit = new StreamedCommit(command.prepared.environment.store());
    statement.execution().pause();
  }

  public void add(Parameters rows) {
    statement.step(interrupter, () -> append(rows));
  }

  private Outcome append(Parameters rows) {
    Step step = new Step(command, rows, 0);
    Outcome outcome = new Outcome(new long[step.entries()], interrupter);
    for (int entry = 0; entry < step.entries(); ) {
      BatchBuilder out = writer.layout.newRows(listed.expectedRows(step.entries()));
      entry = listed.append(out, step, entry, step.entries(), outcome);
      commit.add(List.of(writer.layout.write(true, writer.kind, out.batch(), null)));
    }
    return outcome;
  }

  public void commit() {
    statement.run(interrupter, () -> commit.commit(new Commit(List.of(), timestamp)));
  }

  @Override
  public void close() {
    statement.end(null);
    commit.close();
  }
}
