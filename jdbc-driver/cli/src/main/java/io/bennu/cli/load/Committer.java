package io.bennu.cli.load;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cli.Failures;
import io.bennu.cli.Text;
import io.bennu.cli.files.Progress;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/**
 * Writes a spool to a table: as one commit if that fits in memory, and otherwise in pieces, once it
 * is sure that the table will take them all.
 */
final class Committer {
  private static final long MAX_COMMIT_WEIGHT =
      Math.min(Runtime.getRuntime().maxMemory() / 8, 128L << 20);

  private final String url;
  private final Spool spool;
  private final Mapping mapping;
  private final Rejects rejects;
  private final Progress progress;
  private long loaded;

  /** The rows of the spool before this one are loaded or rejected. */
  private long done;

  Committer(String url, Spool spool, Mapping mapping, Rejects rejects, Progress progress) {
    this.url = url;
    this.spool = spool;
    this.mapping = mapping;
    this.rejects = rejects;
    this.progress = progress;
  }

  long loaded() {
    return loaded;
  }

  /** @param doubtful whether the table may refuse a value that was checked */
  void commit(Target target, boolean doubtful) throws IOException, SQLException {
    try (Upsert upsert = new Upsert(url, mapping, target.table(), spool)) {
      if (spool.weight() > MAX_COMMIT_WEIGHT || !commitWhole(upsert)) {
        commitLarge(upsert, target, doubtful);
      }
    } catch (SQLException | BennuException | IOException e) {
      if (loaded == 0) {
        throw e;
      }
      throw Failures.at(partlyLoaded(), e);
    }
  }

  private void commitLarge(Upsert upsert, Target target, boolean doubtful)
      throws IOException, SQLException {
    Target.Rules rules = rejects.areSkipped() ? Target.Rules.NONE : target.rules();
    if (rules == Target.Rules.OF_EACH_ROW || (doubtful && !rejects.areSkipped())) {
      rehearse(upsert);
    }
    if (rules != Target.Rules.BETWEEN_ROWS) {
      commitPieces(upsert, target.table());
    } else if (!commitWhole(upsert)) {
      throw SqlError.LIMIT_EXCEEDED.with(target.table() + " has unique values, which can be checked"
          + " ahead only in one commit, and the file is too large for one. Add --skip-bad FILE to"
          + " load it in pieces, or give Java a larger heap.");
    }
  }

  /** For a table that nobody sees until it is whole. */
  void commitUnseen(String table) throws IOException, SQLException {
    try (Upsert upsert = new Upsert(url, mapping, table, spool)) {
      commitPieces(upsert, table);
    }
  }

  private String partlyLoaded() throws IOException {
    return "The load stopped with %s in the table, those before line %d"
        .formatted(Text.count(loaded, "row"), spool.line(done));
  }

  /** Returns false, with nothing written, if the rows are too many for one commit. */
  private boolean commitWhole(Upsert upsert) throws IOException, SQLException {
    try (Progress.Bar bar = progress.rows("Loading", spool.all().size())) {
      write(upsert, spool.all());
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

  /** Each piece is bound while the one before it is committed. */
  private void commitPieces(Upsert first, String table) throws IOException, SQLException {
    List<Spool.Range> pieces = spool.pieces();
    try (Upsert second = new Upsert(url, mapping, table, spool);
        Progress.Bar bar = progress.rows("Loading", spool.all().size())) {
      for (int i = 0; i < pieces.size(); i++) {
        Upsert idle = i % 2 == 0 ? second : first;
        Spool.Range next = pieces.get(Math.min(i + 1, pieces.size() - 1));
        CompletableFuture<Void> binding = CompletableFuture.runAsync(() -> bindAhead(idle, next));
        try {
          write(i % 2 == 0 ? first : second, pieces.get(i));
        } finally {
          binding.exceptionally(recursInWrite -> null).join();
        }
        bar.stepTo(done);
      }
    }
  }

  private static void bindAhead(Upsert upsert, Spool.Range rows) {
    try {
      upsert.bind(rows);
    } catch (IOException | SQLException e) {
      throw new CompletionException(e);
    }
  }

  private void rehearse(Upsert upsert) throws IOException, SQLException {
    try (Progress.Bar bar = progress.rows("Trying", spool.all().size())) {
      for (Spool.Range piece : spool.pieces()) {
        Optional<BennuException> refusal = upsert.rehearse(piece);
        if (refusal.isPresent()) {
          rejectFirstBad(upsert, piece, refusal.get());
        }
        bar.stepTo(piece.to());
      }
    }
  }

  /** A batch fails as a whole, so bad rows are found by halving it. */
  private void write(Upsert upsert, Spool.Range rows) throws IOException, SQLException {
    Optional<BennuException> refusal = upsert.commit(rows);
    if (refusal.isEmpty()) {
      loaded += rows.size();
    } else if (rows.size() == 1 || !rejects.areSkipped()) {
      rejectFirstBad(upsert, rows, refusal.get());
    } else {
      long middle = rows.from() + rows.size() / 2;
      write(upsert, new Spool.Range(rows.from(), middle));
      write(upsert, new Spool.Range(middle, rows.to()));
    }
    done = rows.to();
  }

  /** Rejects the last row of the shortest start of the range that the table refuses. */
  private void rejectFirstBad(Upsert upsert, Spool.Range rows, BennuException refusal)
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
