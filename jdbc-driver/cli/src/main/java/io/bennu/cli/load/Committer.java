package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cli.Failures;
import io.bennu.cli.StopSignals;
import io.bennu.jdbc.ColumnBatches;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Writes a file's rows to a table, as one commit. They are streamed to the store, and only if that
 * refuses one is the file read again, in a transaction, where each block is judged as it is
 * written.
 */
final class Committer {
  private static final String TASK = "Loading";

  private final Connection connection;
  private final Upsert upsert;
  private final Source source;
  private final Checker checker;
  private final Rejects rejects;
  private final StopSignals stop;
  private long written;

  Committer(
      Connection connection,
      Upsert upsert,
      Source source,
      Checker checker,
      Rejects rejects,
      StopSignals stop) {
    this.connection = connection;
    this.upsert = upsert;
    this.source = source;
    this.checker = checker;
    this.rejects = rejects;
    this.stop = stop;
  }

  /** Returns the number of rows loaded. */
  long commit() throws IOException, SQLException {
    if (!commitStreamed()) {
      commitInTransaction();
    }
    return written;
  }

  /** If bad rows are skipped, so are those that share a unique value with an earlier row. */
  private long commit(UniqueTrial trial) throws IOException, SQLException {
    try {
      return commit();
    } catch (SQLException e) {
      if (!rejects.areSkipped() || Upsert.refusal(e).isEmpty()) {
        throw e;
      }
    }
    trial.run(
        connection,
        table -> checker.check(source, TASK, block -> write(table, block, 0, block.size())));
    written = 0;
    return commit();
  }

  /** For a table that exists, with an error that says what a failure has left. */
  long commitOrExplain(UniqueTrial trial) throws SQLException {
    try {
      return commit(trial);
    } catch (SQLException | IOException | RuntimeException e) {
      throw explain(e);
    } catch (OutOfMemoryError e) {
      throw explain(Failures.outOfMemory());
    }
  }

  private static SQLException explain(Exception cause) {
    boolean unknown = cause instanceof SQLException e
        && SqlError.COMMIT_OUTCOME_UNKNOWN.sqlState().equals(e.getSQLState());
    return Failures.followedBy(
        cause, unknown ? "The table has all of the rows or none." : "Nothing was loaded.");
  }

  /** Returns false, with nothing written, if a row is refused or the URL allows no stream. */
  private boolean commitStreamed() throws IOException, SQLException {
    Optional<ColumnBatches.Stream> stream = upsert.stream();
    if (stream.isEmpty()) {
      return false;
    }
    try (Sender sender = new Sender(stream.get())) {
      checker.check(source, TASK, block -> {
        checkForStop();
        sender.send(block);
        written += block.size();
      });
      checkForStop();
      sender.commit();
      return true;
    } catch (SQLException e) {
      if (Upsert.refusal(e).isEmpty()) {
        throw e;
      }
      return false;
    }
  }

  private void commitInTransaction() throws IOException, SQLException {
    written = 0;
    connection.setAutoCommit(false);
    try {
      checker.check(source, TASK, block -> write(upsert, block, 0, block.size()));
      checkForStop();
      connection.commit();
    } finally {
      if (!connection.isClosed()) {
        connection.rollback();
        connection.setAutoCommit(true);
      }
    }
  }

  private void checkForStop() {
    if (stop.came()) {
      throw SqlError.CANCELLED.with("Interrupted.");
    }
  }

  /** A batch fails as a whole, so bad rows are found by halving it. */
  private void write(Upsert table, Block block, int from, int to) throws SQLException {
    checkForStop();
    Optional<BennuException> refusal = table.write(block.values(from, to));
    if (refusal.isEmpty()) {
      written += to - from;
    } else if (to - from == 1 || !rejects.areSkipped()) {
      rejectFirstBad(block, from, to, refusal.get());
    } else {
      int middle = (from + to) >>> 1;
      write(table, block, from, middle);
      write(table, block, middle, to);
    }
  }

  /** Rejects the last row of the shortest start of the range that the table refuses. */
  private void rejectFirstBad(Block block, int from, int to, BennuException refusal)
      throws SQLException {
    BennuException reason = refusal;
    int good = from;
    for (int bad = to; bad - good > 1; ) {
      int middle = (good + bad) >>> 1;
      Optional<BennuException> again = upsert.rehearse(block.values(from, middle));
      if (again.isPresent()) {
        reason = again.get();
        bad = middle;
      } else {
        good = middle;
      }
    }
    rejects.add(block.number(good), block.line(good), reason);
  }
}
