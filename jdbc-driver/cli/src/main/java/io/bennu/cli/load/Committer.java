package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cli.Failures;
import io.bennu.cli.StopSignals;
import io.bennu.cli.Text;
import io.bennu.jdbc.ColumnBatches;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Writes a file's rows to a table, as one commit. They are streamed to the store, and only if that
 * refuses one is the file read again, in a transaction, where each block is judged as it is
 * written. A failure says what is in the table.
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

  /** Whether each write is a commit of its own, and if so the first line that is not settled. */
  private boolean inPieces;

  private long nextLine;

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
    if (!commitStreamed() && !commitInTransaction()) {
      written = 0;
      inPieces = true;
      checker.check(source, TASK, this::write);
    }
    return written;
  }

  /** Likewise, with an error that says what a failure has left. */
  long commitOrExplain() throws SQLException {
    try {
      return commit();
    } catch (SQLException | IOException | RuntimeException e) {
      throw explain(e);
    } catch (OutOfMemoryError e) {
      throw explain(Failures.outOfMemory());
    }
  }

  private SQLException explain(Exception cause) {
    boolean unknown = cause instanceof SQLException e
        && SqlError.COMMIT_OUTCOME_UNKNOWN.sqlState().equals(e.getSQLState());
    if (!inPieces || (written == 0 && !unknown)) {
      return Failures.followedBy(
          cause, unknown ? "The table has all of the rows or none." : "Nothing was loaded.");
    }
    return Failures.followedBy(
        cause,
        "The load stopped with %s in the table: the good rows before line %d%s."
            .formatted(
                Text.count(written, "row"),
                nextLine,
                unknown ? ", and perhaps some after it" : ""));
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

  /**
   * Returns false, with nothing written, if bad rows are skipped and the commit is refused: rows of
   * the file that share a unique value show only once the earlier one is committed.
   */
  private boolean commitInTransaction() throws IOException, SQLException {
    written = 0;
    connection.setAutoCommit(false);
    try {
      checker.check(source, TASK, this::write);
      checkForStop();
      connection.commit();
      return true;
    } catch (SQLException e) {
      if (!rejects.areSkipped() || Upsert.refusal(e).isEmpty()) {
        throw e;
      }
      return false;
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

  private void write(Block block) throws SQLException {
    write(block, 0, block.size());
  }

  /** A batch fails as a whole, so bad rows are found by halving it. */
  private void write(Block block, int from, int to) throws SQLException {
    nextLine = block.line(from);
    checkForStop();
    Optional<BennuException> refusal = upsert.write(block.values(from, to));
    if (refusal.isEmpty()) {
      written += to - from;
    } else if (to - from == 1 || !rejects.areSkipped()) {
      rejectFirstBad(block, from, to, refusal.get());
    } else {
      int middle = (from + to) >>> 1;
      write(block, from, middle);
      write(block, middle, to);
    }
    nextLine = block.line(to - 1) + 1;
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
