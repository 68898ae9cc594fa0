package io.bennu.exec.run;

import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.spill.Workspace;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Streams pieces in order while helpers read the next few and keep copies of their rows.
 *
 * <p>The window starts empty and widens with each piece that the consumer finishes, so a small
 * LIMIT reads nothing ahead. A helper never waits: with a full window it leaves, and with a full
 * piece it leaves its reader for the consumer to go on with. A failure is kept until its place is
 * reached.
 */
final class LookAhead extends BatchStream {
  private static final int MAX_WINDOW = 2 * Workspace.CORES;
  private static final long MAX_PIECE_BYTES = 2L * Batches.MAX_BYTES;

  /** What a copied batch costs beyond its values. */
  private static final int BATCH_OVERHEAD = 256;

  private static final class Piece {
    final int index;
    final Deque<Batch> copies = new ArrayDeque<>();
    boolean beingRead = true;

    /** Set if the piece was left unfinished. */
    @Nullable
    PieceReader reader;

    @Nullable
    Throwable failure;

    Piece(int index) {
      this.index = index;
    }
  }

  private final Run run;
  private final TableScan input;
  private final Crew crew = new Crew(this::help);
  private final Deque<PieceReader> spareReaders = new ConcurrentLinkedDeque<>();
  private volatile boolean stopped;

  /** The reader that the consumer itself is taking rows from. */
  private @Nullable PieceReader own;

  /** Guards the pieces and the fields below. */
  private final ReentrantLock lock = new ReentrantLock();

  private final java.util.concurrent.locks.Condition progressed = lock.newCondition();
  private final Deque<Piece> ahead = new ArrayDeque<>();
  private int nextPiece;
  private int finished;
  private int helpers;

  LookAhead(Run run, TableScan input) {
    this.run = run;
    this.input = input;
    run.onClose(() -> {
      stopped = true;
      crew.dismiss();
    });
  }

  @Override
  public void stop() {
    stopped = true;
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      run.checkCancelled();
      Batch rows = own == null ? null : own.next();
      if (rows != null) {
        return rows;
      }
      int toOpen = -1;
      Piece toFill = null;
      lock.lock();
      try {
        if (own != null) {
          spareReaders.push(own);
          own = null;
          finished++;
        }
        Piece first = ahead.peek();
        if (first == null) {
          if (nextPiece == input.pieceCount()) {
            return null;
          }
          toOpen = nextPiece++;
          recruit();
        } else if (!first.copies.isEmpty()) {
          return first.copies.poll();
        } else if (!first.beingRead) {
          Workers.rethrow(ahead.pop().failure);
          own = first.reader;
          finished += own == null ? 1 : 0;
          recruit();
        } else if (hasRoom()) {
          toFill = claim();
        } else {
          progressed.awaitUninterruptibly();
        }
      } finally {
        lock.unlock();
      }
      if (toOpen >= 0) {
        own = openPiece(toOpen);
      } else if (toFill != null) {
        fill(toFill);
      }
    }
  }

  private boolean hasRoom() {
    return !stopped
        && nextPiece < input.pieceCount()
        && ahead.size() < Math.min(2L * finished, MAX_WINDOW);
  }

  private Piece claim() {
    ahead.add(new Piece(nextPiece++));
    return ahead.getLast();
  }

  private void recruit() {
    while (helpers < 2L * finished && hasRoom() && crew.recruit()) {
      helpers++;
    }
  }

  private void help() {
    while (true) {
      Piece piece;
      lock.lock();
      try {
        if (!hasRoom() || !crew.hasRoomFor(0)) {
          helpers--;
          return;
        }
        piece = claim();
      } finally {
        lock.unlock();
      }
      fill(piece);
    }
  }

  private PieceReader openPiece(int index) {
    PieceReader spare = spareReaders.poll();
    PieceReader reader = spare == null ? input.newReader() : spare;
    reader.open(index);
    return reader;
  }

  private void fill(Piece piece) {
    try {
      PieceReader reader = openPiece(piece.index);
      long bytes = 0;
      while (bytes < MAX_PIECE_BYTES && !stopped) {
        Batch rows = reader.next();
        if (rows == null) {
          spareReaders.push(reader);
          return;
        }
        Batch copy = Gather.copy(rows);
        bytes += copy.byteSize() + BATCH_OVERHEAD;
        publish(() -> piece.copies.add(copy));
      }
      piece.reader = reader;
    } catch (RuntimeException | Error e) {
      piece.failure = e;
    } finally {
      publish(() -> piece.beingRead = false);
    }
  }

  private void publish(Runnable change) {
    lock.lock();
    try {
      change.run();
      progressed.signal();
    } finally {
      lock.unlock();
    }
  }
}
