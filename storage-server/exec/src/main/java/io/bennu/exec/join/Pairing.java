package io.bennu.exec.join;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.Plan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.batch.Vectors;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.run.Run;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes a join's rows from left rows and the chains of their partners, in the order of the left
 * rows. It has buffers, so it serves one thread.
 */
final class Pairing {
  /** With more positions than this for each pair, pairs get a batch of their own. */
  private static final int POSITIONS_PER_PAIR = 4;

  private final Run run;
  private final JoinSpec spec;
  private final @Nullable Condition residual;
  private final int leftWidth;
  private final Gather[] gathers;

  /** Shared by the threads, which only ever set its flags. */
  private final boolean @Nullable [] rightMatched;

  private @Nullable Batch left;
  private @Nullable Chains chains;
  private Candidates.@Nullable Search search;
  private boolean begun;

  /** The left rows whose chains are being followed, and the next of them. */
  private @Nullable Batch pending;

  private int nextPending;

  /** By left position, the next right row to pair it with. */
  private int[] partners = Buffers.NO_INTS;

  private boolean[] leftMatched = Buffers.NO_FLAGS;
  private boolean[] padded = Buffers.NO_FLAGS;
  private int[] leftOfPair = Buffers.NO_INTS;
  private int[] rightOfPair = Buffers.NO_INTS;
  private int[] leftRows = Buffers.NO_INTS;
  private int[] passed = Buffers.NO_INTS;
  private int[] selection = Buffers.NO_INTS;

  Pairing(Run run, JoinSpec spec, boolean @Nullable [] rightMatched) {
    this.run = run;
    this.spec = spec;
    this.residual = spec.residual(run);
    this.leftWidth = spec.left.types.size();
    this.rightMatched = rightMatched;
    this.gathers = new Gather[spec.pairWidth()];
    Arrays.setAll(gathers, column -> new Gather());
  }

  /** Where to put each row's first partner, or a negative number, before {@link #begin}. */
  int[] partners(Batch rows) {
    partners = Buffers.fit(partners, rows.size());
    return partners;
  }

  void begin(Batch rows, Chains right) {
    begin(rows, right, null);
  }

  /** With a search, that gives the partners in place of the one chain of all right rows. */
  void begin(Batch rows, Chains right, Candidates.@Nullable Search among) {
    search = among;
    left = rows;
    chains = right;
    begun = false;
  }

  /** At least one row, or null once the left rows are done. */
  @Nullable
  Batch next() {
    for (Batch rows = left; rows != null; rows = left) {
      run.checkCancelled();
      Batch result = begun ? byChains(rows) : start(rows);
      if (result != null && result.rowCount() > 0) {
        return result;
      }
    }
    return null;
  }

  private @Nullable Batch start(Batch rows) {
    begun = true;
    leftRows = Buffers.fit(leftRows, rows.rowCount());
    boolean wanted = !spec.needsOnlyKeys() || spec.type == Plan.JoinType.SEMI;
    Batch found = wanted && allHavePartners(rows)
        ? rows
        : Batches.keep(rows, leftRows, Batches.numbered(rows, partners, wanted, leftRows));
    if (spec.needsOnlyKeys()) {
      left = null;
      return found;
    } else if (requireNonNull(chains).unique()
        && !spec.leftOnly()
        && (spec.padsLeft() || found.rowCount() * POSITIONS_PER_PAIR >= rows.size())) {
      left = null;
      return inPlace(rows, found);
    }
    pending = spec.padsLeft() ? rows : found;
    nextPending = 0;
    leftMatched = Buffers.fit(leftMatched, rows.size());
    Arrays.fill(leftMatched, 0, rows.size(), false);
    return null;
  }

  /** As when a join follows a reference. This loop vectorizes, and listing the rows does not. */
  private boolean allHavePartners(Batch rows) {
    if (rows.rowCount() < rows.size()) {
      return false;
    }
    int[] found = partners;
    int signs = 0;
    for (int position = 0, size = rows.size(); position < size; position++) {
      signs |= found[position];
    }
    return signs >= 0;
  }

  /** With at most one partner each, the left rows keep their positions and their vectors. */
  private Batch inPlace(Batch rows, Batch found) {
    int size = rows.size();
    rightOfPair = Buffers.fit(rightOfPair, size);
    if (found.rowCount() < size) {
      Arrays.fill(rightOfPair, 0, size, 0);
      int[] positions = Batches.positions(found);
      for (int row = 0; row < found.rowCount(); row++) {
        rightOfPair[positions[row]] = partners[positions[row]];
      }
    } else {
      System.arraycopy(partners, 0, rightOfPair, 0, size);
    }
    Batch pairs = test(withPartners(found, rows::column, null));
    if (!spec.padsLeft() || pairs.rowCount() == rows.rowCount()) {
      return pairs;
    }
    padded = Buffers.fit(padded, size);
    Arrays.fill(padded, 0, size, true);
    for (int row = 0; row < pairs.rowCount(); row++) {
      padded[pairs.position(row)] = false;
    }
    return withPartners(rows, rows::column, padded);
  }

  private @Nullable Batch byChains(Batch rows) {
    if (nextPending == requireNonNull(pending).rowCount()) {
      left = null;
      return spec.leftOnly()
          ? Batches.keep(
              rows,
              leftRows,
              Batches.flagged(rows, leftMatched, spec.type == Plan.JoinType.SEMI, leftRows))
          : null;
    }
    int size = listPairs(requireNonNull(pending), requireNonNull(chains));
    IntFunction<Vector> lefts =
        column -> gathers[column].pick(rows.column(column), leftOfPair, size);
    Batch slots = new Batch(new Vector[0], size);
    selection = Buffers.fit(selection, size);
    Batch real = spec.padsLeft()
        ? Batches.keep(slots, selection, Batches.flagged(slots, padded, false, selection))
        : slots;
    Batch pairs = test(withPartners(real, lefts, null));
    if (!spec.leftOnly() && !spec.padsLeft()) {
      return pairs;
    }
    for (int row = 0; row < pairs.rowCount(); row++) {
      leftMatched[leftOfPair[pairs.position(row)]] = true;
    }
    return spec.leftOnly() ? null : withPartners(withPadding(slots, pairs), lefts, padded);
  }

  /** Lists the next pairs. Where left rows are padded, a padded one follows each row's last. */
  private int listPairs(Batch rows, Chains right) {
    int capacity = (int)
        Math.min((rows.rowCount() - nextPending) * (right.rows().size() + 1L), Batch.MAX_ROWS);
    leftOfPair = Buffers.fit(leftOfPair, capacity);
    rightOfPair = Buffers.fit(rightOfPair, capacity);
    boolean pads = spec.padsLeft();
    if (pads) {
      padded = Buffers.fit(padded, capacity);
      Arrays.fill(padded, 0, capacity, false);
    }
    boolean onceIsEnough = spec.leftOnly();
    int[] nextRows = right.nextRows();
    Candidates.Search among = search;
    int count = 0;
    for (; nextPending < rows.rowCount() && count < capacity; nextPending++) {
      int position = rows.position(nextPending);
      int partner = onceIsEnough && leftMatched[position] ? Chains.END : partners[position];
      if (among != null && partner >= 0) {
        int first = count;
        count = among.list(position, partners, rightOfPair, count, capacity);
        Arrays.fill(leftOfPair, first, count, position);
        partner = partners[position];
      } else {
        for (; partner >= 0 && count < capacity; partner = nextRows[partner]) {
          leftOfPair[count] = position;
          rightOfPair[count++] = partner;
        }
        partners[position] = partner;
      }
      if (partner >= 0 || (pads && count == capacity)) {
        break;
      } else if (pads) {
        padded[count] = true;
        leftOfPair[count] = position;
        rightOfPair[count++] = 0;
      }
    }
    return count;
  }

  /** The slots of the pairs, and the padded ones of left rows that have had no pair. */
  private Batch withPadding(Batch slots, Batch pairs) {
    int[] kept = new int[slots.size()];
    int count = 0;
    for (int slot = 0, pair = 0; slot < kept.length; slot++) {
      boolean isPair = pair < pairs.rowCount() && pairs.position(pair) == slot;
      pair += isPair ? 1 : 0;
      kept[count] = slot;
      count += isPair || (padded[slot] && !leftMatched[leftOfPair[slot]]) ? 1 : 0;
    }
    return Batches.keep(slots, kept, count);
  }

  private Batch test(Batch candidates) {
    Batch pairs = candidates;
    if (residual != null && pairs.rowCount() > 0) {
      passed = Buffers.fit(passed, pairs.rowCount());
      pairs = residual.filter(pairs, passed);
    }
    for (int row = 0; rightMatched != null && row < pairs.rowCount(); row++) {
      rightMatched[rightOfPair[pairs.position(row)]] = true;
    }
    return pairs;
  }

  private Batch withPartners(Batch rows, IntFunction<Vector> lefts, boolean @Nullable [] absent) {
    Batch right = requireNonNull(chains).rows();
    return Batches.withColumns(rows, gathers.length, column -> {
      if (column < leftWidth) {
        return lefts.apply(column);
      } else if (right.size() == 0) {
        return Gather.repeat(spec.right.types.get(column - leftWidth), null, rows.size());
      }
      Vector picked =
          gathers[column].pick(right.column(column - leftWidth), rightOfPair, rows.size());
      return absent == null ? picked : Vectors.nullWhere(picked, absent, rows.size());
    });
  }
}
