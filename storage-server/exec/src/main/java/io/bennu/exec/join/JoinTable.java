package io.bennu.exec.join;

import static java.util.Objects.requireNonNull;

import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.narrow.KeySet;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.RowBuffer;
import io.bennu.exec.spill.MemoryAccount;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The right rows of a join, by key. Once finished, any thread may read it. */
final class JoinTable {
  /** What a key costs in the filter that may narrow the other side. */
  private static final int FILTER_BYTES = 4;

  private final JoinSpec spec;
  private final Kernel[] kernels;
  private final MemoryAccount.Share memory;
  private @Nullable KeyTable keys;
  private KeyTable.@Nullable Lookup adder;
  private BatchBuilder held;

  /** By row: the id of its key, and once finished, the next row of its chain. */
  private int[] links = Buffers.NO_INTS;

  /** By key id, the first row of its chain; null if that is the id itself. */
  private int @Nullable [] firstRows;

  private @Nullable Chains chains;
  private long rowsRead;
  private long heldBytes;

  JoinTable(JoinSpec spec, Kernel[] kernels, MemoryAccount.Share memory) {
    this.spec = spec;
    this.kernels = kernels;
    this.memory = memory;
    this.keys = kernels.length == 0 ? null : new KeyTable(spec.right.keyTypes);
    this.adder = keys == null ? null : keys.new Lookup(true);
    this.held = new BatchBuilder(spec.right.types, 0);
  }

  /** False, with nothing added, if there is no memory for the rows. */
  boolean tryAdd(Batch rows) {
    Batch rowKeys = Batches.computed(rows, kernels);
    long bytes = (spec.needsOnlyKeys() ? rowKeys : rows).byteSize();
    boolean fits = heldBytes + bytes < RowBuffer.MAX_BUILDER_BYTES
        && held.rowCount() < RowBuffer.MAX_BUILDER_BYTES / 2
        && memory.tryResize(sizeWith(bytes));
    if (fits) {
      hold(rows, rowKeys, bytes);
    }
    return fits;
  }

  /** For the first rows, without which there would be no progress. */
  void add(Batch rows) {
    Batch rowKeys = Batches.computed(rows, kernels);
    long bytes = (spec.needsOnlyKeys() ? rowKeys : rows).byteSize();
    memory.resize(sizeWith(bytes));
    hold(rows, rowKeys, bytes);
  }

  /** With room for arrays to grow. */
  private long sizeWith(long more) {
    long others = byteSize() - held.byteSize();
    return Math.max(held.byteSize(), 2 * (heldBytes + more)) + others + others / 2;
  }

  /** A key with a NULL that matches nothing gets no id, so a probe cannot find it. */
  private void hold(Batch rows, Batch all, long bytes) {
    rowsRead += rows.rowCount();
    Batch usable = spec.matchable(all);
    int[] ids = adder == null || usable.rowCount() == 0 ? null : adder.ids(usable);
    if (spec.needsOnlyKeys()) {
      return;
    }
    heldBytes += bytes;
    int start = held.rowCount();
    if (start + rows.rowCount() > links.length) {
      links = Arrays.copyOf(links, Math.addExact(start + start / 2, rows.rowCount()));
    }
    held.append(rows);
    int seen = 0;
    for (int row = 0; adder != null && row < all.rowCount(); row++) {
      int position = all.position(row);
      boolean hasId = seen < usable.rowCount() && usable.position(seen) == position;
      links[start + row] = hasId ? requireNonNull(ids)[position] : Chains.END;
      seen += hasId ? 1 : 0;
    }
  }

  long byteSize() {
    return held.byteSize()
        + (2L * Integer.BYTES + FILTER_BYTES) * links.length
        + (keys == null ? 0 : keys.byteSize());
  }

  long rowsRead() {
    return rowsRead;
  }

  void finish() {
    int count = held.rowCount();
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
    chains = new Chains(held.batch(), links, unique);
    memory.resize(byteSize());
  }

  /** Gives up its rows, or only their keys if those are all that it holds, and its memory. */
  void drain(Consumer<Batch> action) {
    KeyTable table = keys;
    boolean onlyKeys = table != null && spec.needsOnlyKeys();
    int count = onlyKeys ? requireNonNull(table).size() : held.rowCount();
    Batch rows = held.batch();
    KeyTable.Keys slices =
        onlyKeys ? requireNonNull(table).keys() : (from, to) -> Gather.range(rows, from, to);
    for (int from = 0; from < count; from += Batch.MAX_ROWS) {
      action.accept(slices.slice(from, Math.min(count, from + Batch.MAX_ROWS)));
    }
    held = new BatchBuilder(spec.right.types, 0);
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
