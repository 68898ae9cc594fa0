package io.bennu.exec.join;

import static java.util.Objects.requireNonNull;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.narrow.KeySet;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.spill.Footprint;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The right rows of a join, by key. Once finished, any thread may read it. */
final class JoinTable {
  /** What a key costs in the filter that may narrow the other side. */
  private static final int FILTER_BYTES = 4;

  /** What a copied batch takes for each column, beside the values. */
  private static final int VECTOR_BYTES = 96;

  private final JoinSpec spec;
  private final Kernel[] kernels;
  private final MemoryAccount.Share memory;
  private @Nullable KeyTable keys;
  private KeyTable.@Nullable Lookup adder;

  /** Copies of the batches, which are joined at the end, so that no large array has to grow. */
  private final List<Span> held = new ArrayList<>();

  private int rowCount;

  /** By row: the id of its key, and once finished, the next row of its chain. */
  private int[] links = Buffers.NO_INTS;

  /** By key id, the first row of its chain; null if that is the id itself. */
  private int @Nullable [] firstRows;

  private @Nullable Chains chains;
  private long rowsRead;
  private long heldBytes;
  private long wastedBytes;

  JoinTable(JoinSpec spec, Kernel[] kernels, MemoryAccount.Share memory) {
    this.spec = spec;
    this.kernels = kernels;
    this.memory = memory;
    this.keys = kernels.length == 0 ? null : new KeyTable(spec.right.keyTypes);
    this.adder = keys == null ? null : keys.new Lookup(true);
  }

  /** False, with nothing added, if there is no memory for the rows. */
  boolean tryAdd(Batch rows) {
    Batch rowKeys = Batches.computed(rows, kernels);
    long bytes = (spec.needsOnlyKeys() ? rowKeys : rows).byteSize();
    boolean fits = !Footprint.isUnwieldy(heldBytes + bytes, rowsRead + rows.rowCount())
        && memory.tryResize(sizeWith(bytes, rows.rowCount()));
    if (fits) {
      hold(rows, rowKeys, bytes);
    }
    return fits;
  }

  /** For the first rows, without which there would be no progress. */
  void add(Batch rows) {
    Batch rowKeys = Batches.computed(rows, kernels);
    long bytes = (spec.needsOnlyKeys() ? rowKeys : rows).byteSize();
    memory.resize(sizeWith(bytes, rows.rowCount()));
    hold(rows, rowKeys, bytes);
  }

  /** With room to join the copies, and for the keys' arrays to grow. */
  private long sizeWith(long more, int moreRows) {
    long keyBytes = keys == null ? 0 : Footprint.growing(keys);
    long besides = wastedBytes + linkBytes() + keyBytes + indexBytes(rowsRead + moreRows);
    return 2 * (heldBytes + more) + besides;
  }

  /** A key with a NULL that matches nothing gets no id, so a probe cannot find it. */
  private void hold(Batch rows, Batch all, long bytes) {
    rowsRead += rows.rowCount();
    Batch usable = spec.matchable(all);
    int[] ids = adder == null || usable.rowCount() == 0 ? null : adder.ids(usable);
    if (spec.needsOnlyKeys()) {
      return;
    }
    heldBytes += bytes + (long) (VECTOR_BYTES + rows.rowCount()) * rows.width();
    int start = rowCount;
    if (start + rows.rowCount() > links.length) {
      links = Arrays.copyOf(links, Math.addExact(start + start / 2, rows.rowCount()));
    }
    wastedBytes += Footprint.of(bytes) - bytes;
    held.add(new Span(Gather.copy(rows), 0, rows.rowCount()));
    rowCount += rows.rowCount();
    int seen = 0;
    for (int row = 0; adder != null && row < all.rowCount(); row++) {
      int position = all.position(row);
      boolean hasId = seen < usable.rowCount() && usable.position(seen) == position;
      links[start + row] = hasId ? requireNonNull(ids)[position] : Chains.END;
      seen += hasId ? 1 : 0;
    }
  }

  long byteSize() {
    return heldBytes + linkBytes() + indexBytes(rowsRead) + (keys == null ? 0 : keys.byteSize());
  }

  private long linkBytes() {
    return (2L * Integer.BYTES + FILTER_BYTES) * links.length;
  }

  /** What {@link Candidates} may come to take. */
  private long indexBytes(long rows) {
    return rows * SpanIndex.BYTES_PER_ROW * spec.reaches.size();
  }

  long rowsRead() {
    return rowsRead;
  }

  void finish() {
    int count = rowCount;
    boolean large = held.size() > 1;
    Batch rows = joinHeld();
    if (large && keys != null && count >= 2 * keys.size()) {
      rows = byKey(rows, keys.size());
    }
    int own = 0;
    while (own < count && links[own] == own) {
      own++;
    }
    boolean unique = true;
    if (own == count) {
      Arrays.fill(links, Chains.END);
    } else {
      int[] firsts = new int[keys == null ? 1 : keys.size()];
      Arrays.fill(firsts, Chains.END);
      for (int row = count - 1; row >= 0; row--) {
        int key = links[row];
        if (key >= 0) {
          unique &= firsts[key] == Chains.END;
          links[row] = firsts[key];
          firsts[key] = row;
        }
      }
      firstRows = firsts;
    }
    chains = new Chains(rows, links, unique);
    memory.resize(byteSize());
  }

  /** Puts the rows of each key together, so that following a chain misses the cache only once. */
  private Batch byKey(Batch rows, int keyCount) {
    // By id plus one, since rows without a key come first.
    int[] next = new int[keyCount + 2];
    boolean together = true;
    for (int row = 0; row < rowCount; row++) {
      next[links[row] + 2]++;
      together &= row == 0 || links[row - 1] <= links[row];
    }
    if (together) {
      return rows;
    }
    for (int key = 1; key < next.length; key++) {
      next[key] += next[key - 1];
    }
    int[] order = new int[rowCount];
    for (int row = 0; row < rowCount; row++) {
      order[next[links[row] + 1]++] = row;
    }
    for (int key = Chains.END, from = 0; key < keyCount; from = next[++key]) {
      Arrays.fill(links, from, next[key + 1], key);
    }
    return Gather.copy(rows.select(order, rowCount));
  }

  /** Every column is loaded, so that any thread may read it. */
  private Batch joinHeld() {
    if (held.size() <= 1) {
      return held.isEmpty()
          ? new BatchBuilder(spec.right.types, 0).batch()
          : held.get(0).rows();
    }
    Batch joined = Span.join(held);
    Vector[] columns = new Vector[joined.width()];
    Arrays.setAll(columns, joined::column);
    held.clear();
    return new Batch(columns, rowCount);
  }

  /** Gives up its rows, or only their keys if those are all that it holds, and its memory. */
  void drain(Consumer<Batch> action) {
    if (keys != null && spec.needsOnlyKeys()) {
      KeyTable.Keys all = keys.keys();
      for (int from = 0; from < keys.size(); from += Batch.MAX_ROWS) {
        action.accept(all.slice(from, Math.min(keys.size(), from + Batch.MAX_ROWS)));
      }
    }
    held.forEach(span -> action.accept(span.rows()));
    held.clear();
    links = Buffers.NO_INTS;
    keys = null;
    adder = null;
    memory.resize(0);
  }

  Chains chains() {
    return requireNonNull(chains);
  }

  /** Whether no left row can have a partner. */
  boolean matchesNothing() {
    return keys == null ? rowsRead == 0 : keys.size() == 0;
  }

  /** Adds the keys that a left row must have to a sieve on the left. */
  Sieve narrow(Sieve left) {
    return keys == null
        ? left
        : left.and(KeySet.of(spec.right.keyTypes, keys, spec.left.keyColumns));
  }

  /** One thread's way to find partners. */
  final class Finder {
    private final KeyTable.@Nullable Lookup lookup = keys == null ? null : keys.new Lookup(false);

    /** Writes each left row's first partner, or a negative number, at the row's position. */
    void find(Batch leftKeys, int[] partners) {
      if (lookup == null) {
        Arrays.fill(partners, 0, leftKeys.size(), rowsRead == 0 ? Chains.END : 0);
        return;
      }
      int[] ids = lookup.ids(leftKeys);
      int[] firsts = firstRows;
      if (firsts == null) {
        System.arraycopy(ids, 0, partners, 0, leftKeys.size());
        return;
      }
      int[] positions = Batches.positions(leftKeys);
      for (int row = 0; row < leftKeys.rowCount(); row++) {
        int id = ids[positions[row]];
        partners[positions[row]] = id < 0 ? Chains.END : firsts[id];
      }
    }
  }
}
