package io.bennu.jdbc.session;

import io.bennu.api.Commit;
import io.bennu.api.PreparedChange;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.StreamedCommit;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.parser.Isolation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Commits the statements that take one call to the store, and so need no transaction's buffer. */
final class DirectCommits {
  /** The rows of one auto-committed VALUES are built in the same memory, up to this size. */
  private static final int MAX_REUSED_BYTES = 1 << 20;

  private final Store store;
  private final SessionOptions options;
  private @Nullable RowWriter scratchOwner;
  private @Nullable BatchBuilder scratch;

  DirectCommits(Environment environment) {
    store = environment.store();
    options = environment.options();
  }

  /** Returns false, with nothing written, if the step is not such a statement. */
  boolean commit(Step step, Isolation isolation, Outcome outcome) {
    PreparedWrite write = step.write();
    RowWriter writer = write.writers.get(0);
    ListedRows listed = write.listed;
    if (listed != null && write.isBlind()) {
      commitBlind(step, listed, writer, outcome);
      return true;
    } else if (step.entries() > 1) {
      return false;
    }
    long count = -1;
    Duplicates duplicates = write.duplicates;
    if (listed != null && listed.count() == 1 && duplicates != null && duplicates.runsInStore()) {
      BatchBuilder row = emptyRows(writer, 1);
      listed.append(row, step, 0, 1, outcome);
      keepForReuse(row);
      count = duplicates.commit(row.batch(), step.values(), 0);
    } else if (write.inStore != null && isolation != Isolation.SERIALIZABLE) {
      count = change(write.inStore, step, outcome);
    }
    outcome.counts[step.firstEntry()] = count;
    return count >= 0;
  }

  private static long change(PreparedChange change, Step step, Outcome outcome) {
    Reading reading = new Reading(ReadView.LATEST, null, outcome.interrupter);
    try {
      return change.run(step.command().prepared.arguments(step.values(), 0, reading));
    } catch (BennuException e) {
      if (e.error() != SqlError.INDEX_TOO_NEW) {
        throw e;
      }
      return -1;
    }
  }

  private void commitBlind(Step step, ListedRows listed, RowWriter writer, Outcome outcome) {
    BatchBuilder rows = emptyRows(writer, listed.expectedRows(step.entries()));
    try (StreamedCommit commit = new StreamedCommit(store)) {
      for (int entry = 0;
          (entry = listed.append(rows, step, entry, step.entries(), outcome)) < step.entries(); ) {
        commit.add(List.of(writer.layout.write(true, writer.kind, rows.batch(), null)));
        rows.truncate(0);
      }
      keepForReuse(rows);
      commit.commit(new Commit(
          List.of(writer.layout.write(true, writer.kind, rows.batch(), null)),
          options.writeTimestamp()));
    }
  }

  private BatchBuilder emptyRows(RowWriter writer, int expectedRows) {
    BatchBuilder rows = scratch;
    scratch = null;
    if (rows == null || scratchOwner != writer) {
      rows = writer.layout.newRows(expectedRows);
      scratchOwner = writer;
    }
    rows.truncate(0);
    return rows;
  }

  private void keepForReuse(BatchBuilder rows) {
    if (rows.byteSize() <= MAX_REUSED_BYTES) {
      scratch = rows;
    }
  }
}
