package io.bennu.exec.narrow;

import io.bennu.api.scan.BlockFilter;
import io.bennu.api.vector.Batch;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.expr.Condition;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tests a scan's blocks and rows against key sets, one column at a time. Any thread may use it. */
public final class EarlyTests {
  /** A test that passes more than this share of a batch is not worth its time. */
  private static final double USELESS = 0.7;

  /** It is then left out for this many batches. */
  private static final int REST = 24;

  private record ColumnTest(int column, ValueFilter filter) {}

  private final List<ColumnTest> tests = new ArrayList<>();

  public EarlyTests(List<KeySet> keySets) {
    for (KeySet keys : keySets) {
      int[] columns = keys.columns();
      for (int value = 0; value < columns.length; value++) {
        if (columns[value] >= 0) {
          tests.add(new ColumnTest(columns[value], keys.filter(value)));
        }
      }
    }
  }

  /** Passes the blocks that may hold a key and pass the other filter, if there is one. */
  public BlockFilter blocks(@Nullable BlockFilter other) {
    return block -> {
      for (ColumnTest test : tests) {
        if (!test.filter.mayMatch(block, test.column)) {
          return false;
        }
      }
      return other == null || other.mayMatch(block);
    };
  }

  /** Passes every row that holds a key, and some others. For one thread. */
  public Condition rows() {
    int[] resting = new int[tests.size()];
    return (rows, out) -> {
      Batch kept = rows;
      for (int i = 0; i < resting.length && kept.rowCount() > 0; i++) {
        if (resting[i] > 0) {
          resting[i]--;
          continue;
        }
        ColumnTest test = tests.get(i);
        int count = test.filter.select(kept, kept.column(test.column), out);
        resting[i] = count > USELESS * kept.rowCount() ? REST : 0;
        kept = Batches.keep(kept, out, count);
      }
      return kept.rowCount();
    };
  }
}
