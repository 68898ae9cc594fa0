package io.bennu.exec.operator;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.Unnest;
import io.bennu.api.scan.TableScan;
import io.bennu.api.scan.TableScan.PieceReader;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a row for each element of each row's arrays. */
final class UnnestNode implements Node {
  private final Node input;
  private final Unnest plan;
  private final List<Kernel.Factory> arrays;
  private final List<DataType> addedTypes;

  /** The columns that are the input's. */
  private final int[] sources;

  UnnestNode(Node input, Unnest plan) {
    List<DataType> types = plan.types();
    int width = types.size() - plan.arrays().size() - 1;
    this.input = input;
    this.plan = plan;
    this.arrays = plan.arrays().stream().map(Kernel::compile).toList();
    this.addedTypes = types.subList(width, types.size());
    this.sources = IntStream.range(0, types.size()).map(i -> i < width ? i : -1).toArray();
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    return Stage.over(
        input.open(run, rowGoal, sieve.through(sources)), true, reader -> new Reader(run, reader));
  }

  private final class Reader extends Stage.Step {
    private final Run run;
    private final Kernel[] kernels;
    private final BatchBuilder added = new BatchBuilder(addedTypes, 0);
    private final int[] owners = new int[Batch.MAX_ROWS];
    private final List<?>[] elements = new List<?>[arrays.size()];

    /** The input's batch and its arrays, and the row and element that come next. */
    private @Nullable Batch rows;

    private @Nullable Batch values;
    private int row;
    private int element;
    private int length;

    Reader(Run run, PieceReader input) {
      super(input);
      this.run = run;
      this.kernels = Kernel.bindAll(arrays, run.bindings());
    }

    @Override
    public @Nullable Batch next() {
      added.truncate(0);
      while (added.rowCount() == 0) {
        run.checkCancelled();
        if (rows == null || row == rows.rowCount()) {
          rows = input.next();
          if (rows == null) {
            return null;
          }
          values = Batches.computed(rows, kernels);
          row = 0;
        }
        fill(requireNonNull(values));
      }
      Batch source = requireNonNull(rows);
      Batch own = added.batch();
      return Batch.lazy(
          sources.length,
          own.size(),
          column -> column < source.width()
              ? new Gather().pick(source.column(column), owners, own.size())
              : own.column(column - source.width()));
    }

    private void fill(Batch from) {
      while (row < from.rowCount() && added.rowCount() < Batch.MAX_ROWS) {
        int position = from.position(row);
        if (element == 0) {
          open(from, position);
        }
        if (length > 0 || plan.outer()) {
          append(position);
        }
        if (++element >= length) {
          element = 0;
          row++;
        }
      }
    }

    private void open(Batch from, int position) {
      length = 0;
      for (int i = 0; i < elements.length; i++) {
        Object array = from.column(i).box(plan.arrays().get(i).type(), position);
        elements[i] = array == null ? List.of() : (List<?>) array;
        length = Math.max(length, elements[i].size());
      }
    }

    private void append(int position) {
      for (int i = 0; i < elements.length; i++) {
        Object value = element < elements[i].size() ? elements[i].get(element) : null;
        DataType type = addedTypes.get(i);
        added.column(i).appendValue(type, value == null ? null : Values.cast(type, value));
      }
      added
          .column(elements.length)
          .appendValue(DataType.INTEGER, length == 0 ? null : Long.valueOf(element + 1L));
      owners[added.rowCount()] = position;
      added.endRow();
    }
  }
}
