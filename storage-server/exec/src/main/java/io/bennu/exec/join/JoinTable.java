package io.bennu.exec.join;

import static java.util.Objects.requireNonNull;

import io.bennu.api.scan.TableScan;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.narrow.KeySet;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Run;
import io.bennu.exec.spill.MemoryAccount;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The right rows of a join, by key. Once finished, any thread may read it. */
final class JoinTable {
  /** What a key costs in the filter that may narrow the other side. */
  private static final int FILTER_BYTES = 4;

  private final JoinSpec spec;
  private final Kernel[] kernels;
  private final MemoryAccount.Share memory;
  private final @Nullable KeyTable keys;
  private final KeyTable.@Nullable Lookup adder;
  private final BatchBuilder held;

  /** By row: the id of its key, and once finished, the next row of its chain. */
  private int[] links = Buffers.NO_INTS;

  /** By key id, the first row of its chain; null if that is the id itself. */
  private int @Nullable [] firstRows;

  private @Nullable Chains chains;
  private long rowsRead;

  JoinTable(JoinSpec spec, Kernel[] kernels, MemoryAccount.Share memory) {
    this.spec = spec;
    this.kernels = kernels;
    this.memory = memory;
    this.keys = kernels.length == 0 ? null : new KeyTable(spec.right.keyTypes);
    this.adder = keys == null ? null : keys.new Lookup(true);
    this.held = new BatchBuilder(spec.right.types, 0);
  }

  /** Reads all of the input. Only while opening the run. */
  static JoinTable of(Run run, JoinSpec spec, TableScan input) {
    JoinTable table = new JoinTable(spec, spec.right.keys(run), run.memory().new Share("A join"));
    BatchStream stream = BatchStream.of(run, input);
    for (Batch rows = stream.next(); rows != null; rows = stream.next()) {
      run.checkCancelled();
      table.add(rows);
      if (table.keys == null && spec.needsOnlyKeys()) {
        stream.stop();
        break;
      }
    }
    table.finish();
    return table;
  }

  /** A key with a NULL that matches nothing gets no id, so a probe cannot find it. */
  void add(Batch rows) {
    rowsRead += rows.rowCount();
    Batch all = Batches.computed(rows, kernels);
    Batch usable = spec.matchable(all);
    int[] ids = adder == null || usable.rowCount() == 0 ? null : adder.ids(usable);
    if (spec.needsOnlyKeys()) {
      memory.resize(byteSize());
      return;
    }
    int start = held.rowCount();
    if (start + rows.rowCount() > links.length) {
      links = Arrays.copyOf(links, Math.addExact(start + start / 2, rows.rowCount()));
    }
    memory.resize(byteSize() + rows.byteSize());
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
