package io.bennu.exec.expr;

import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.hash.KeyTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a kernel once for each distinct row of its batches, which costs a dictionary one look-up for
 * each entry in use. It keeps a bounded number of results, and stands aside while rows seldom
 * repeat.
 */
final class MemoKernel implements Kernel {
  private static final int FEWEST_ROWS = 16;
  private static final int MAX_RESULTS = 4 * Batch.MAX_ROWS;
  private static final long MAX_BYTES = 1 << 20;

  /** The batches for which it first stands aside. Each time it is twice as many. */
  private static final int FIRST_REST = 64;

  private final Kernel kernel;
  private final List<DataType> inputs;
  private final DataType type;
  private final boolean cheap;
  private @Nullable Known known;
  private long resting;
  private long nextRest = FIRST_REST;

  /** With {@code cheap}, only dictionaries make a look-up quicker than the kernel. */
  MemoKernel(Kernel kernel, List<DataType> inputs, DataType type, boolean cheap) {
    this.kernel = kernel;
    this.inputs = inputs;
    this.type = type;
    this.cheap = cheap;
  }

  @Override
  public Vector evaluate(Batch rows) {
    if (rows.rowCount() < FEWEST_ROWS || (cheap && !hasDictionaries(rows)) || resting-- > 0) {
      return kernel.evaluate(rows);
    }
    Known current = known == null ? new Known() : known;
    // If the kernel fails, some rows are left without a result.
    known = null;
    Vector values = current.evaluate(rows);
    if (!current.isFull()) {
      known = current;
    } else if (current.rowsSeen < 2L * current.table.size()) {
      resting = nextRest;
      nextRest *= 2;
    }
    return values;
  }

  private static boolean hasDictionaries(Batch rows) {
    for (int column = 0; column < rows.width(); column++) {
      if (!(rows.column(column) instanceof BytesVector bytes)
          || bytes.entryCount() > rows.rowCount() / 2) {
        return false;
      }
    }
    return true;
  }

  private final class Known {
    private final KeyTable table = new KeyTable(inputs);
    private final KeyTable.Lookup lookup = table.new Lookup(true);
    private final VectorBuilder results = VectorBuilder.of(type, 1);
    private final Gather spread = new Gather();
    private int[] selectedIds = Buffers.NO_INTS;
    private long rowsSeen;

    Vector evaluate(Batch rows) {
      int[] ids = lookup.ids(rows);
      rowsSeen += rows.rowCount();
      if (results.size() < table.size()) {
        Batch unknown = table.keys().slice(results.size(), table.size());
        results.append(kernel.evaluate(unknown), null, unknown.rowCount());
      }
      if (rows.rowCount() < rows.size()) {
        selectedIds = Buffers.fit(selectedIds, rows.size());
        int[] positions = Batches.positions(rows);
        for (int row = 0; row < rows.rowCount(); row++) {
          selectedIds[positions[row]] = ids[positions[row]];
        }
        ids = selectedIds;
      }
      return spread.pick(results.vector(), ids, rows.size());
    }

    boolean isFull() {
      return table.size() > MAX_RESULTS || table.byteSize() + results.byteSize() > MAX_BYTES;
    }
  }
}
