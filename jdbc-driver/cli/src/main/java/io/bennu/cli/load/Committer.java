package io.bennu.cli.load;

import io.bennu.api.Commit;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cli.Failures;
import io.bennu.cli.StopSignals;
import io.bennu.cli.Text;
import io.bennu.cli.files.Progress;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Writes a spool to a table: as one commit if that fits in memory, and otherwise in pieces, once it
 * is sure that the table will take them all. A failure says what is in the table.
 */
final class Committer {
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  /** Beyond this, pieces are quicker than one commit, and keep the memory constant. */
  private static final long MAX_USUAL_BYTES = Math.min(HEAP / 32, 32L << 20);

  /** The most that is worth trying, for a table that must have one commit. */
  private static final long MAX_BYTES = Math.min(HEAP / 8, Commit.MAX_BYTES);

  /** What a commit spends on a row, as if it were bytes of values. */
  private static final int ROW_BYTES = 30;

  private final Upsert upsert;
  private final Spool spool;
  private final Rejects rejects;
  private final Progress progress;
  private final StopSignals stop;
  private long loaded;

  /** The rows of the spool before this one are loaded or rejected. */
  private long done;

  /** The rows from {@link #done} up to this one were last sent to be committed. */
  private long sent;

  Committer(Upsert upsert, Spool spool, Rejects rejects, Progress progress, StopSignals stop) {
    this.upsert = upsert;
    this.spool = spool;
    this.rejects = rejects;
    this.progress = progress;
    this.stop = stop;
  }

  /**
   * Returns the number of rows loaded.
   *
   * @param doubtful whether the table may refuse a value that was checked
   */
  long commit(Target target, boolean doubtful) throws IOException, SQLException {
    boolean undoable = target.isUnusedAndUnshared();
    try {
      if (!commitWhole(MAX_USUAL_BYTES)) {
        commitLarge(target, doubtful);
      }
      return loaded;
    } catch (SQLException | IOException | RuntimeException e) {
      throw failure(target, undoable, e);
    } catch (OutOfMemoryError e) {
      throw failure(target, undoable, Failures.outOfMemory());
    }
  }

  private void commitLarge(Target target, boolean doubtful) throws IOException, SQLException {
    Target.Rules rules = rejects.areSkipped() ? Target.Rules.NONE : target.rules();
    if (rules == Target.Rules.OF_EACH_ROW || (doubtful && !rejects.areSkipped())) {
      rehearse();
    }
    if (rules != Target.Rules.BETWEEN_ROWS) {
      commitPieces();
    } else if (!commitWhole(MAX_BYTES)) {
      throw SqlError.LIMIT_EXCEEDED.with(target.table() + " has unique values, which can be checked"
          + " ahead only in one commit, and the file is too large for one. Add --skip-bad FILE to"
          + " load it in pieces, or give Java a larger heap, as in BENNU_OPTS=-Xmx8g.");
    }
  }

  private SQLException failure(Target target, boolean undoable, Exception cause)
      throws IOException {
    boolean unknown = cause instanceof SQLException e
        && SqlError.COMMIT_OUTCOME_UNKNOWN.sqlState().equals(e.getSQLState());
    if (!unknown && (loaded == 0 || (undoable && target.empty()))) {
      return Failures.followedBy(cause, "Nothing was loaded.");
    }
    String known = loaded == 0
        ? ""
        : "The load stopped with %s in the table: the %srows before line %d. "
            .formatted(
                Text.count(loaded, "row"), rejects.count() > 0 ? "good " : "", spool.line(done));
    String doubt = unknown
        ? "The rows from line %d to line %d were sent in one commit, so the table has all of them or none. "
            .formatted(spool.line(done), spool.line(sent - 1))
        : "";
    return Failures.followedBy(cause, (known + doubt).strip());
  }

  /** Returns false, with nothing written, if the rows are too many for one commit. */
  private boolean commitWhole(long maxBytes) throws IOException, SQLException {
    if (spool.valueBytes() + ROW_BYTES * spool.all().size() > maxBytes) {
      return false;
    }
    try (Progress.Bar bar = progress.rows("Loading", spool.all().size())) {
      write(spool.all());
      bar.stepTo(done);
      return true;
    } catch (SQLException e) {
      boolean tooLarge = Stream.of(SqlError.LIMIT_EXCEEDED, SqlError.OUT_OF_MEMORY)
          .anyMatch(error -> error.sqlState().equals(e.getSQLState()));
      if (!tooLarge || done > 0) {
        throw e;
      }
      return false;
    }
  }

  /** Returns the number of rows loaded. Alone, it is for a table that nobody sees yet. */
  long commitPieces() throws IOException, SQLException {
    try (Progress.Bar bar = progress.rows("Loading", spool.all().size())) {
      for (Spool.Range piece : spool.pieces()) {
        write(piece);
        bar.stepTo(done);
      }
    }
    return loaded;
  }

  private void rehearse() throws IOException, SQLException {
    try (Progress.Bar bar = progress.rows("Trying", spool.all().size())) {
      for (Spool.Range piece : spool.pieces()) {
        checkForStop();
        Optional<BennuException> refusal = upsert.rehearse(piece);
        if (refusal.isPresent()) {
          rejectFirstBad(piece, refusal.get());
        }
        bar.stepTo(piece.to());
      }
    }
  }

  private void checkForStop() {
    if (stop.came()) {
      throw SqlError.CANCELLED.with("Interrupted.");
    }
  }

  /** A batch fails as a whole, so bad rows are found by halving it. */
  private void write(Spool.Range rows) throws IOException, SQLException {
    checkForStop();
    sent = rows.to();
    Optional<BennuException> refusal = upsert.commit(rows);
    if (refusal.isEmpty()) {
      loaded += rows.size();
    } else if (rows.size() == 1 || !rejects.areSkipped()) {
      rejectFirstBad(rows, refusal.get());
    } else {
      long middle = rows.from() + rows.size() / 2;
      write(new Spool.Range(rows.from(), middle));
      write(new Spool.Range(middle, rows.to()));
    }
    done = rows.to();
  }

  /** Rejects the last row of the shortest start of the range that the table refuses. */
  private void rejectFirstBad(Spool.Range rows, BennuException refusal)
      throws IOException, SQLException {
    BennuException reason = refusal;
    long good = rows.from();
    long bad = rows.to();
    while (bad - good > 1) {
      long middle = good + (bad - good) / 2;
      Optional<BennuException> again = upsert.rehearse(new Spool.Range(rows.from(), middle));
      if (again.isPresent()) {
        reason = again.get();
        bad = middle;
      } else {
        good = middle;
      }
    }
    rejects.add(spool.number(good), spool.line(good), reason);
  }
}
