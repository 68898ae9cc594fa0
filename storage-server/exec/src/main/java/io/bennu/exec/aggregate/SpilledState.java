package io.bennu.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import io.bennu.exec.sort.ExternalSort;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpillFile;
import io.bennu.exec.spill.SpilledRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that a {@link Spillable} has moved to disk, and those of others that it absorbed. */
final class SpilledState {
  /** The mapping gives the id here of each group id in the rows; null if they are the same. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Part(SpillFile file, SpilledRows rows, int @Nullable [] groupHere) {}

  /** The column of the group ids, or -1 if there is only one group. */
  private final int groupColumn;

  private final List<Part> parts = new ArrayList<>();
  private @Nullable SpilledRows own;
  private @Nullable Run run;

  SpilledState(int groupColumn) {
    this.groupColumn = groupColumn;
  }

  /** The run that the rows were spilled in, or null if there are none. */
  @Nullable
  Run run() {
    return run;
  }

  void add(Run in, Batch rows) {
    if (own == null) {
      SpillFile file = in.memory().newFile();
      run = in;
      own = new SpilledRows(file);
      parts.add(new Part(file, own, null));
    }
    own.append(rows);
  }

  void absorb(SpilledState other, int[] groupHere) {
    run = run == null ? other.run : run;
    for (Part part : other.parts) {
      int[] first = part.groupHere;
      int[] both = first == null
          ? groupHere
          : IntStream.of(first).map(id -> groupHere[id]).toArray();
      parts.add(new Part(part.file, part.rows, groupColumn < 0 ? null : both));
    }
  }

  /** All of the rows, with the group ids that they have here. */
  TableScan scan() {
    return Stage.concat(parts.stream().map(this::scan).toList());
  }

  private TableScan scan(Part part) {
    int[] groupHere = part.groupHere;
    if (groupHere == null) {
      return part.rows;
    }
    return Stage.over(part.rows, false, reader -> new Stage.Step(reader) {
      @Override
      public @Nullable Batch next() {
        Batch rows = input.next();
        if (rows == null) {
          return null;
        }
        long[] groups = ((LongVector) rows.column(groupColumn)).values();
        long[] moved = new long[rows.size()];
        Arrays.setAll(moved, row -> groupHere[(int) groups[row]]);
        return Batches.withColumns(
            rows,
            rows.width(),
            i -> i == groupColumn ? new LongVector(moved, null) : rows.column(i));
      }
    });
  }

  /** Gives all of the rows in an order to an action, and drops them. There must be some. */
  void readSorted(List<DataType> types, List<Plan.SortKey> keys, Consumer<BatchStream> action) {
    Run in = requireNonNull(run);
    try (MemoryAccount memory = in.memory().part(in::checkCancelled)) {
      ExternalSort sort = new ExternalSort(memory, types, keys);
      BatchStream all = BatchStream.inTurn(in, scan());
      for (Batch rows = all.next(); rows != null; rows = all.next()) {
        sort.add(rows);
      }
      drop();
      action.accept(sort.sorted());
    }
  }

  /** Frees the disk. */
  void drop() {
    parts.forEach(part -> part.file.close());
  }
}
