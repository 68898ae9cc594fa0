package io.bennu.cluster.read;

import static java.util.Objects.requireNonNull;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.cluster.oracle.Oracle;
import io.bennu.cluster.row.CellDecoder;
import io.bennu.cluster.row.CellFormat;
import io.bennu.cluster.row.Deciders;
import io.bennu.cluster.row.Layout;
import io.bennu.cluster.row.State;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.Version;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out the versions that a request needs of one held row after another. One thread. */
final class RowDecoder implements CellDecoder.Others {
  private static final ByteReader MISSING = new ByteReader(new byte[0]);

  private final RowRequest request;
  private final CellDecoder cells;
  private final @Nullable Deciders deciders;

  /** The versions taken, from the newest, by their offsets in {@link #changes}. */
  private final ByteWriter changes = new ByteWriter(256);

  private int[] taken = new int[4];
  private int takenCount;
  private int[] ofMarker = new int[1];
  private int markersRead;
  private boolean metLater;
  private long unreadBelow;
  private long newestTransaction;
  private long newestCommit;

  /** By family: its newest cell that has not been passed, the end of its cells, and how many. */
  private final int[] next;

  private final int[] ends;
  private final int[] counts;
  private final @Nullable ByteReader[] readers;
  private @Nullable HeldCells held;
  private int row;
  private long transaction;

  private Map<Long, Long> decisions = Map.of();
  private boolean forgottenFailed;
  private long lastDecided;
  private long lastDecision;

  RowDecoder(RowRequest request) {
    State state = request.state();
    this.request = request;
    this.cells = state == null ? new CellDecoder() : new CellDecoder(state);
    this.deciders = state == null ? null : new Deciders(state);
    int families = request.families().size();
    this.next = new int[families];
    this.ends = new int[families];
    this.counts = new int[families];
    this.readers = new ByteReader[families];
  }

  /**
   * Takes the oracle's answers for the cells that follow.
   *
   * @param confirmed whether they are as {@link Decisions#after} gives them
   */
  void learn(Map<Long, Long> answers, boolean confirmed) {
    decisions = answers;
    forgottenFailed = confirmed;
    lastDecided = 0;
  }

  /**
   * Finds a row's versions, in the place of the last row's. False if the row must be read again:
   * older cells may matter, or a tentative one may have been settled meanwhile.
   *
   * @param depth the most cells that were read of each family
   */
  boolean decode(HeldCells rows, int index, int depth) {
    beginRow();
    return goOn(rows, index, depth, null);
  }

  void beginRow() {
    changes.truncate(0);
    takenCount = 0;
    markersRead = 0;
    newestCommit = 0;
    unreadBelow = Long.MAX_VALUE;
    if (deciders != null) {
      deciders.beginRow();
    }
  }

  /**
   * As {@link #decode}, with the same row's cells from {@link #unreadBelow} back.
   *
   * @param digest if given, no older cells were read than those of its transaction
   */
  boolean goOn(HeldCells rows, int index, int depth, DeepRows.@Nullable Digest digest) {
    enter(rows, index);
    for (int cell = next[Layout.FIRST]; cell < ends[Layout.FIRST]; cell++) {
      transaction = rows.transaction(cell);
      unreadBelow = transaction + 1;
      if (digest != null && transaction == digest.transaction()) {
        take(digest);
        return true;
      }
      ByteReader marker = rows.value(index, cell);
      long commit = marker.getLong();
      commit = commit == CellFormat.TENTATIVE ? decision() : commit;
      markersRead++;
      metLater |= commit == Oracle.OPEN || commit > request.since().lastCommit();
      if (commit == Oracle.FORGOTTEN && !forgottenFailed) {
        return false;
      } else if (commit <= request.since().afterCommit()
          || commit > request.since().lastCommit()) {
        continue;
      } else if (next.length > 1 && !passNewerCells(rows, depth)) {
        return false;
      }
      take(marker, commit);
      if (deciders != null && deciders.isDone()) {
        return true;
      }
    }
    unreadBelow = counts[Layout.FIRST] == 0 ? unreadBelow : transaction;
    // A compaction that took the digest's marker may have taken a delete that followed it.
    return counts[Layout.FIRST] < depth && digest == null;
  }

  private void enter(HeldCells rows, int index) {
    held = rows;
    row = index;
    Arrays.fill(counts, 0);
    for (int cell = rows.firstCell(index), end = rows.firstCell(index + 1); cell < end; cell++) {
      counts[rows.family(cell)]++;
      ends[rows.family(cell)] = cell + 1;
    }
    for (int family = 0; family < next.length; family++) {
      next[family] = ends[family] - counts[family];
    }
  }

  private long decision() {
    if (transaction != lastDecided) {
      lastDecided = transaction;
      lastDecision = requireNonNull(decisions.get(transaction));
    }
    return lastDecision;
  }

  /** False if a family's cell of the transaction may be older than those held. */
  private boolean passNewerCells(HeldCells rows, int depth) {
    for (int family = Layout.FIRST + 1; family < next.length; family++) {
      readers[family] = null;
      while (next[family] < ends[family] && rows.transaction(next[family]) > transaction) {
        next[family]++;
      }
      if (next[family] == ends[family] && counts[family] == depth) {
        return false;
      }
    }
    return true;
  }

  @Override
  public @Nullable ByteReader of(int number) {
    HeldCells rows = requireNonNull(held);
    for (int family = Layout.FIRST + 1; family < next.length; family++) {
      if (request.families().get(family).number() == number) {
        if (readers[family] == null) {
          boolean found =
              next[family] < ends[family] && rows.transaction(next[family]) == transaction;
          readers[family] = found ? rows.value(row, next[family]) : MISSING;
        }
        return readers[family];
      }
    }
    return null;
  }

  private void take(ByteReader marker, long commit) {
    if (newestCommit == 0) {
      newestCommit = commit;
      newestTransaction = transaction;
    }
    int start = changes.size();
    int takenBefore = takenCount;
    takeFrom(start, cells.decode(marker, commit, this, changes));
    if (takenCount == takenBefore) {
      changes.truncate(start);
    }
  }

  private void take(DeepRows.Digest digest) {
    int start = changes.size();
    changes.put(digest.changes(), 0, digest.changes().length);
    takeFrom(start, digest.count());
  }

  /** Of some changes that lie in commit order, takes those that matter. */
  private void takeFrom(int start, int count) {
    if (ofMarker.length < count) {
      ofMarker = new int[count];
    }
    for (int index = 0; index < count; index++) {
      ofMarker[index] = index == 0 ? start : Change.end(changes.array(), ofMarker[index - 1]);
    }
    for (int index = count - 1; index >= 0 && (deciders == null || !deciders.isDone()); index--) {
      if (deciders == null || deciders.takes(new Version(changes.array(), ofMarker[index]))) {
        if (takenCount == taken.length) {
          taken = Arrays.copyOf(taken, 2 * takenCount);
        }
        taken[takenCount++] = ofMarker[index];
      }
    }
  }

  /** It is through with the row's markers from this transaction on. */
  long unreadBelow() {
    return unreadBelow;
  }

  /**
   * Whether older cells may be read apart from those so far, and so after a compaction. That could
   * take a delete together with the back-dated write which it hides.
   */
  boolean canGoOn() {
    return deciders != null && deciders.wereAllSettling();
  }

  void beginBlock() {
    metLater = false;
  }

  /** Whether a row of the block has a version that is, or may come to be, after the snapshot. */
  boolean hasMetLater() {
    return metLater;
  }

  int versionCount() {
    return takenCount;
  }

  /** Appends the row's versions in commit order. */
  void write(ByteWriter out) {
    for (int index = takenCount - 1; index >= 0; index--) {
      out.put(changes.array(), taken[index], Change.end(changes.array(), taken[index]));
    }
  }

  /** Null unless it would spare a later read so many markers. */
  DeepRows.@Nullable Digest digest(int fewestMarkers) {
    if (newestCommit == 0 || markersRead < fewestMarkers) {
      return null;
    }
    ByteWriter out = new ByteWriter(64);
    write(out);
    return new DeepRows.Digest(newestTransaction, newestCommit, out.toArray(), takenCount);
  }
}
