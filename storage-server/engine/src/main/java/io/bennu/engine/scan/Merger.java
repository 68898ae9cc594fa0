package io.bennu.engine.scan;

import io.bennu.api.io.Bytes;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sources that have no key in common into key order. It moves whole stretches of rows, found
 * by galloping, and with a single source left it reads no keys at all. Where the sources take turns
 * row by row, as salt buckets do, a {@link Tournament} decides.
 */
public final class Merger {
  /** A stretch this long gets a batch of its own, which needs no copying. */
  private static final int LONG_STRETCH = 256;

  /** A tournament takes over after so many short stretches, until one source keeps winning. */
  private static final int SHORT_STRETCHES = 8;

  private static final int SHORT_STRETCH = 4;
  private static final int MAX_WINS = 32;

  private final boolean reverse;
  private final int saltBytes;
  private final Head[] heap;
  private int heapSize;
  private int shortStretches;

  /** The batch being made: its parts, and its stretches as pairs of a part's index and a length. */
  private final List<Portion> portions = new ArrayList<>();

  private int[] stretches = new int[8];
  private int stretchCount;

  /** A source, and how far its current set of rows has been taken. */
  private static final class Head {
    final RowSource source;
    Rows rows;
    int taken;

    @Nullable
    BytesVector keys;

    @Nullable
    Portion portion;

    Head(RowSource source, Rows rows) {
      this.source = source;
      this.rows = rows;
    }

    BytesVector keys() {
      if (keys == null) {
        keys = rows.keys();
      }
      return keys;
    }
  }

  /** What one batch takes from one set of rows. */
  private static final class Portion {
    final int index;
    final Rows rows;
    final int skipped;
    int count;
    int nextPosition;

    Portion(int index, Head head) {
      this.index = index;
      this.rows = head.rows;
      this.skipped = head.taken;
    }
  }

  /** The first {@code saltBytes} of the keys play no part in the order. */
  public Merger(List<RowSource> sources, boolean reverse, int saltBytes) {
    this.reverse = reverse;
    this.saltBytes = saltBytes;
    this.heap = new Head[sources.size()];
    for (RowSource source : sources) {
      Rows rows = source.next();
      if (rows != null) {
        heap[heapSize++] = new Head(source, rows);
      }
    }
    for (int at = heapSize / 2 - 1; at >= 0; at--) {
      siftDown(at);
    }
  }

  /** Returns from one to {@code maxRows} rows, or null at the end. */
  public @Nullable Slice next(int maxRows) {
    int size = 0;
    long bytes = 0;
    while (size < maxRows && bytes < Slice.MAX_BYTES && settleTop()) {
      if (isInterleaved(maxRows - size)) {
        int rowBytes = widestRow();
        int count =
            interleave((int) Math.min(maxRows - size, 1 + (Slice.MAX_BYTES - bytes) / rowBytes));
        size += count;
        bytes += (long) count * rowBytes;
        continue;
      }
      Head top = heap[0];
      int stretch = stretch(top);
      shortStretches = stretch < SHORT_STRETCH ? shortStretches + 1 : 0;
      boolean alone = stretch >= LONG_STRETCH || stretch == top.rows.block().rowCount();
      if (alone && size > 0) {
        break;
      }
      int count = Math.min(stretch, Slice.room(top.rows, maxRows - size));
      take(top, count);
      size += count;
      bytes += (long) count * Slice.bytesPerRow(top.rows);
      if (alone) {
        break;
      }
    }
    return size == 0 ? null : finishSlice(size);
  }

  private boolean isInterleaved(int room) {
    return shortStretches >= SHORT_STRETCHES
        && heapSize > 1
        && heapSize <= Math.min(room, Tournament.MAX_PLAYERS);
  }

  private int widestRow() {
    int widest = 1;
    for (int at = 0; at < heapSize; at++) {
      widest = Math.max(widest, Slice.bytesPerRow(heap[at].rows));
    }
    return widest;
  }

  /** Takes up to so many rows, but none past the end of a source's set. Returns how many. */
  private int interleave(int most) {
    Tournament tournament = new Tournament(heapSize, reverse, saltBytes);
    for (int at = 0; at < heapSize; at++) {
      tournament.enter(at, heap[at].keys(), row(heap[at], 0));
    }
    tournament.start();
    int count = 0;
    int winner = 0;
    for (int wins = 0; count < most && wins < MAX_WINS; ) {
      wins = tournament.winner() == winner ? wins + 1 : 1;
      winner = tournament.winner();
      Head head = heap[winner];
      take(head, 1);
      count++;
      shortStretches = wins == MAX_WINS ? 0 : shortStretches;
      if (head.taken == head.rows.count()) {
        break;
      }
      tournament.advance(head.keys().offsets(), row(head, 0));
    }
    // Only the top may be out of place, or at the end of its set.
    Head last = heap[winner];
    heap[winner] = heap[0];
    heap[0] = last;
    for (int at = heapSize / 2 - 1; at > 0; at--) {
      siftDown(at);
    }
    return count;
  }

  /** Puts the source with the next row on top. Returns false if there is none. */
  private boolean settleTop() {
    if (heapSize > 0 && heap[0].taken == heap[0].rows.count()) {
      Rows rows = heap[0].source.next();
      heap[0] = rows == null ? heap[--heapSize] : new Head(heap[0].source, rows);
    }
    siftDown(0);
    return heapSize > 0;
  }

  private void siftDown(int from) {
    for (int at = from; 2 * at + 1 < heapSize; ) {
      int child = firstChild(at);
      if (precedes(heap[at], 0, heap[child])) {
        return;
      }
      Head parent = heap[at];
      heap[at] = heap[child];
      heap[child] = parent;
      at = child;
    }
  }

  private int firstChild(int at) {
    int left = 2 * at + 1;
    return left + 1 < heapSize && precedes(heap[left + 1], 0, heap[left]) ? left + 1 : left;
  }

  /** Whether the row so far ahead in one source comes before the next row of another. */
  private boolean precedes(Head head, int ahead, Head other) {
    BytesVector keys = head.keys();
    BytesVector otherKeys = other.keys();
    int row = row(head, ahead);
    int otherRow = row(other, 0);
    int order = Bytes.compare(
        keys.data(),
        keys.offsets()[row] + saltBytes,
        keys.offsets()[row + 1],
        otherKeys.data(),
        otherKeys.offsets()[otherRow] + saltBytes,
        otherKeys.offsets()[otherRow + 1]);
    return reverse ? order > 0 : order < 0;
  }

  private int row(Head head, int ahead) {
    return head.rows.row(reverse ? head.rows.count() - 1 - head.taken - ahead : head.taken + ahead);
  }

  /** How many rows of the top source's set come before every other source's next row. */
  private int stretch(Head top) {
    int left = top.rows.count() - top.taken;
    if (heapSize == 1) {
      return left;
    }
    Head rival = heap[firstChild(0)];
    int low = 1;
    int probe = 1;
    while (probe < left && precedes(top, probe, rival)) {
      low = probe + 1;
      probe *= 2;
    }
    for (int high = Math.min(probe, left); low < high; ) {
      int middle = (low + high) >>> 1;
      if (precedes(top, middle, rival)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void take(Head head, int count) {
    if (head.portion == null) {
      head.portion = new Portion(portions.size(), head);
      portions.add(head.portion);
    }
    if (2 * stretchCount == stretches.length) {
      stretches = Arrays.copyOf(stretches, 2 * stretches.length);
    }
    stretches[2 * stretchCount] = head.portion.index;
    stretches[2 * stretchCount++ + 1] = count;
    head.portion.count += count;
    head.taken += count;
  }

  private Slice finishSlice(int size) {
    List<Rows> parts = new ArrayList<>(portions.size());
    int offset = 0;
    for (Portion portion : portions) {
      int start =
          reverse ? portion.rows.count() - portion.skipped - portion.count : portion.skipped;
      parts.add(portion.rows.slice(start, start + portion.count));
      portion.nextPosition = reverse ? offset + portion.count - 1 : offset;
      offset += portion.count;
    }
    int[] order = reverse || stretchCount > portions.size() ? order(size) : null;
    for (int at = 0; at < heapSize; at++) {
      heap[at].portion = null;
    }
    portions.clear();
    stretchCount = 0;
    return new Slice(parts, size, order);
  }

  private int[] order(int size) {
    int[] order = new int[size];
    int step = reverse ? -1 : 1;
    for (int stretch = 0, index = 0; stretch < stretchCount; stretch++) {
      Portion portion = portions.get(stretches[2 * stretch]);
      for (int end = index + stretches[2 * stretch + 1];
          index < end;
          portion.nextPosition += step) {
        order[index++] = portion.nextPosition;
      }
    }
    return order;
  }
}
