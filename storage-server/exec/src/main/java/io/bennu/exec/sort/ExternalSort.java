package io.bennu.exec.sort;

import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Node;
import io.bennu.exec.spill.MemoryAccount;
import java.util.List;

/**
 * A stable sort of any number of rows, for one thread at a time. Its memory and its files are the
 * account's, and go when that is closed.
 */
public final class ExternalSort {
  private final MemoryAccount memory;
  private final Sorter sorter;
  private final SortedRuns runs;

  public ExternalSort(MemoryAccount memory, List<DataType> types, List<Plan.SortKey> keys) {
    this.memory = memory;
    this.sorter = new Sorter(types, keys);
    this.runs = new SortedRuns(sorter, memory, Node.ALL_ROWS, null);
  }

  /** Copies the rows, which may be any number. */
  public void add(Batch rows) {
    runs.add(rows, 0);
  }

  /** Ends the input. Call it once. The batches load their columns when asked. */
  public BatchStream sorted() {
    runs.finish();
    return BatchStream.inTurn(
        memory::checkCancelled, sorter.merge(memory, List.of(runs), 0, Node.ALL_ROWS));
  }
}
