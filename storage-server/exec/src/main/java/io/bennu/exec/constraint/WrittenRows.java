package io.bennu.exec.constraint;

import io.bennu.api.Write;
import io.bennu.api.catalog.Column;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.api.vector.VectorBuilder;
import io.bennu.exec.hash.BytesIds;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The rows that one commit writes to one table, each once however often it is written. Rows are
 * numbered in the order of their first write. A <em>step</em> is one row of one write.
 */
public final class WrittenRows {
  private static final int NO_STEP = -1;

  private final List<? extends RowWrite> writes;
  private final IntFunction<Column> columns;
  private final int columnIdLimit;
  private final BitSet columnsSet = new BitSet();
  private final Map<Integer, @Nullable Vector[]> vectorsById = new HashMap<>();
  private final int[] firstSteps;
  private final int[] writeOfStep;
  private final int[] earlierSteps;
  private final int[] lastSteps;
  private final BytesVector keys;
  private boolean anyDelete;
  private int rowCount;

  /**
   * @param writes upserts, inserts and deletes, in the commit's order
   * @param columns the table's columns by id
   * @param columnIdLimit above every id
   */
  public WrittenRows(
      List<? extends RowWrite> writes, IntFunction<Column> columns, int columnIdLimit) {
    this.writes = writes;
    this.columns = columns;
    this.columnIdLimit = columnIdLimit;
    this.firstSteps = new int[writes.size()];
    int steps = 0;
    for (int index = 0; index < writes.size(); index++) {
      RowWrite write = writes.get(index);
      firstSteps[index] = steps;
      steps += write.rows().size();
      anyDelete |= write.kind() == Write.Kind.DELETE;
      for (Column column : write.columns()) {
        columnsSet.set(column.id(), !column.isKey());
      }
    }
    this.writeOfStep = new int[steps];
    this.earlierSteps = new int[steps];
    this.lastSteps = new int[steps];
    if (writes.size() == 1 && writes.get(0).isAscending()) {
      this.keys = writes.get(0).keys();
      for (; rowCount < steps; rowCount++) {
        earlierSteps[rowCount] = NO_STEP;
        lastSteps[rowCount] = rowCount;
      }
    } else {
      this.keys = numberRows(steps);
    }
  }

  private BytesVector numberRows(int steps) {
    BytesIds numbers = new BytesIds();
    BytesVectorBuilder distinct = new BytesVectorBuilder(steps);
    for (int index = 0, step = 0; index < writes.size(); index++) {
      BytesVector written = writes.get(index).keys();
      for (int i = 0; i < writes.get(index).rows().size(); i++, step++) {
        int row = numbers.idOf(written.data(), written.start(i), written.end(i), true);
        if (row == rowCount) {
          distinct.append(written, i);
          lastSteps[rowCount++] = NO_STEP;
        }
        writeOfStep[step] = index;
        earlierSteps[step] = lastSteps[row];
        lastSteps[row] = step;
      }
    }
    return distinct.vector();
  }

  /** Shows what the commit makes of its rows, a batch of them at a time. */
  public void forEachChange(CurrentRows.Finder store, Consumer<RowChanges> visitor) {
    for (int from = 0; from < rowCount; from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, rowCount - from);
      visitor.accept(new Chunk(from, count, store.find(keys, from, count)).changes());
    }
  }

  /** Whether a row that exists before and after may have got another value in these columns. */
  boolean mayChange(BitSet columnIds) {
    return anyDelete || columnsSet.intersects(columnIds);
  }

  private boolean isDelete(int step) {
    return writes.get(writeOfStep[step]).kind() == Write.Kind.DELETE;
  }

  /** Rows that fit one batch. */
  private final class Chunk {
    private final int from;
    private final int count;
    private final CurrentRows current;
    private final boolean[] existed;
    private final Batch before;

    Chunk(int from, int count, CurrentRows current) {
      this.from = from;
      this.count = count;
      this.current = current;
      this.existed = new boolean[count];
      this.before = Batch.lazy(columnIdLimit, count, id -> valuesBefore(columns.apply(id)));
    }

    RowChanges changes() {
      boolean[] exists = new boolean[count];
      for (int position = 0; position < count; position++) {
        existed[position] = current.exists(position);
        exists[position] = current.outlastsCommit(position)
            ? existed[position]
            : !isDelete(lastSteps[from + position]);
      }
      Batch after = Batch.lazy(columnIdLimit, count, id -> valuesAfter(columns.apply(id)));
      return new RowChanges(WrittenRows.this, current, before, existed, after, exists);
    }

    private Vector valuesBefore(Column column) {
      if (column.isKey()) {
        return overlay(column);
      }
      VectorBuilder values = VectorBuilder.of(column.type(), count);
      for (int position = 0; position < count; position++) {
        if (existed[position]) {
          current.appendValue(position, column, values);
        } else {
          values.appendValue(column.type(), column.defaultValue());
        }
      }
      return values.vector();
    }

    private Vector valuesAfter(Column column) {
      return column.isKey() || !(anyDelete || current.mayRevive() || columnsSet.get(column.id()))
          ? before.column(column.id())
          : overlay(column);
    }

    /** Each cell has the value of the last step that sets it, unless a delete comes after. */
    private Vector overlay(Column column) {
      @Nullable Vector[] written = vectorsOf(column);
      VectorBuilder values = VectorBuilder.of(column.type(), count);
      for (int position = 0; position < count; position++) {
        int step = !column.isKey() && current.outlastsCommit(position, column)
            ? NO_STEP
            : lastSteps[from + position];
        while (step != NO_STEP && written[writeOfStep[step]] == null && !isDelete(step)) {
          step = earlierSteps[step];
        }
        Vector source = step == NO_STEP ? null : written[writeOfStep[step]];
        if (source != null) {
          values.append(source, step - firstSteps[writeOfStep[step]]);
        } else if (step == NO_STEP && current.mayRevive()) {
          current.appendRevived(position, column, values);
        } else if (step == NO_STEP) {
          values.append(before.column(column.id()), position);
        } else {
          values.appendValue(column.type(), column.defaultValue());
        }
      }
      return values.vector();
    }
  }

  /** The column's values in each write, or null for a write that does not give it. */
  private @Nullable Vector[] vectorsOf(Column column) {
    return vectorsById.computeIfAbsent(column.id(), id -> {
      @Nullable Vector[] vectors = new Vector[writes.size()];
      for (int index = 0; index < vectors.length; index++) {
        vectors[index] = vectorOf(writes.get(index), column);
      }
      return vectors;
    });
  }

  private static @Nullable Vector vectorOf(RowWrite write, Column column) {
    for (int index = 0; index < write.columns().size(); index++) {
      if (write.columns().get(index).id() == column.id()) {
        return write.rows().column(index);
      }
    }
    return null;
  }
}
