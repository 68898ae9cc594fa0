package io.bennu.exec.join;

import static java.util.Objects.requireNonNull;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.LongVector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Gather;
import io.bennu.exec.expr.Kernel;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Stage;
import io.bennu.exec.spill.HashPartitions;
import io.bennu.exec.spill.MemoryAccount;
import io.bennu.exec.spill.SpilledRows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Joins a partition of the left with the one of the right that has the same keys. A right that is
 * far too large is divided again. One that is a little too large, or whose keys are all alike, is
 * held a block at a time, and the left is read once for each block.
 *
 * <p>Left rows have their place in the input as a last column, and so have the results.
 */
final class PartitionJoin extends BatchStream {
  /** With more blocks than this, dividing again costs less than reading the left for each. */
  private static final int MAX_BLOCKS = 3;

  private final Run run;
  private final SpilledSpecs specs;
  private final JoinSpec spec;
  private final SpilledRows lefts;
  private final SpilledRows rights;
  private final int level;

  /** False if the last division set hardly any of these rows apart. */
  private final boolean divisible;

  private final MemoryAccount.Share memory;
  private final int placeColumn;
  private final List<HashPartitions> divided = new ArrayList<>();
  private @Nullable BatchStream current;
  private int nextChunk;

  /**
   * By number, the left rows that have had a partner, if there are several blocks and it matters.
   */
  private @Nullable BitSet matched;

  private Step step = Step.START;

  /** Where the current rows come from. */
  private enum Step {
    START,
    BLOCK,
    /** The only block, or the left rows that the blocks have left to decide. */
    LAST,
    DIVIDED
  }

  private PartitionJoin(
      Run run,
      SpilledSpecs specs,
      SpilledRows lefts,
      SpilledRows rights,
      int level,
      long parentRows) {
    this.run = run;
    this.specs = specs;
    this.spec = specs.whole();
    this.lefts = lefts;
    this.rights = rights;
    this.level = level;
    this.divisible =
        rights.rowCount() < parentRows - parentRows / 8 && !spec.right.keyTypes.isEmpty();
    this.memory = run.memory().new Share(JoinSpec.USER);
    this.placeColumn = spec.left.types.size() - 2;
  }

  /** A piece for each pair of partitions. */
  static TableScan ofAll(
      Run run, SpilledSpecs specs, HashPartitions lefts, HashPartitions rights, long rightRows) {
    return new Stage(rights.count(), true, () -> new PieceReader() {
      private @Nullable PartitionJoin join;

      @Override
      public void open(int piece) {
        join = new PartitionJoin(
            run, specs, lefts.get(piece), rights.get(piece), rights.level(), rightRows);
      }

      @Override
      public @Nullable Batch next() {
        return requireNonNull(join).next();
      }
    });
  }

  /** The same rows with one more column, which counts up from a number. */
  static Batch numbered(Batch rows, long first) {
    return Batches.withColumns(rows, rows.width() + 1, column -> {
      if (column < rows.width()) {
        return rows.column(column);
      }
      long[] numbers = new long[rows.size()];
      for (int row = 0; row < rows.rowCount(); row++) {
        numbers[rows.position(row)] = first + row;
      }
      return new LongVector(numbers, null);
    });
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      Batch rows = current == null ? null : current.next();
      if (rows == null) {
        current = null;
        current = advance();
        if (current == null) {
          divided.forEach(HashPartitions::close);
          memory.resize(0);
          return null;
        }
      } else if (step == Step.DIVIDED) {
        return rows;
      } else {
        if (step == Step.BLOCK && matched != null) {
          noteMatches(rows, matched);
        }
        if (step != Step.BLOCK || !spec.leftOnly()) {
          return withPlaceLast(rows);
        }
      }
    }
  }

  private @Nullable BatchStream advance() {
    List<Batch> chunks = rights.chunks();
    if (step == Step.LAST
        || step == Step.DIVIDED
        || (lefts.rowCount() == 0 && !spec.keepsRight())) {
      return null;
    } else if (step == Step.BLOCK && nextChunk == chunks.size()) {
      step = Step.LAST;
      memory.resize(0);
      return matched == null ? null : decided(matched);
    }
    JoinTable table = new JoinTable(spec, spec.right.keys(run), memory);
    if (nextChunk < chunks.size()) {
      table.add(chunks.get(nextChunk++));
    }
    while (nextChunk < chunks.size() && table.tryAdd(chunks.get(nextChunk))) {
      nextChunk++;
    }
    if (step == Step.START && divisible && table.rowsRead() * MAX_BLOCKS < rights.rowCount()) {
      step = Step.DIVIDED;
      int count = HashPartitions.countFor(table.byteSize());
      table.drain(rows -> {});
      return divide(count);
    } else if (step == Step.START) {
      step = nextChunk == chunks.size() ? Step.LAST : Step.BLOCK;
      matched = step == Step.BLOCK && (spec.leftOnly() || spec.padsLeft()) ? new BitSet() : null;
    }
    table.finish();
    JoinSpec applied = step == Step.LAST ? spec : specs.block();
    return BatchStream.inTurn(run, Probe.of(run, applied, readLefts(rows -> rows), table));
  }

  private BatchStream divide(int count) {
    HashPartitions subRights = divide(rights, spec.right.types, spec.right.keys(run), count);
    HashPartitions subLefts = divide(lefts, specs.leftTypes(), spec.left.keys(run), count);
    return BatchStream.inTurn(run, ofAll(run, specs, subLefts, subRights, rights.rowCount()));
  }

  private HashPartitions divide(SpilledRows rows, List<DataType> types, Kernel[] keys, int count) {
    HashPartitions parts = new HashPartitions(run.memory(), types, count, level + 1);
    divided.add(parts);
    HashPartitions.Writer writer = parts.new Writer(JoinSpec.USER);
    rows.chunks().forEach(chunk -> writer.add(chunk, Batches.computed(chunk, keys)));
    writer.finish();
    return parts;
  }

  /** The left rows with their numbers, after a step that may leave none of a batch. */
  private BatchStream readLefts(UnaryOperator<Batch> then) {
    List<Batch> chunks = lefts.chunks();
    return new BatchStream() {
      private int next;

      @Override
      public @Nullable Batch next() {
        while (next < chunks.size()) {
          Batch rows = then.apply(numbered(chunks.get(next), lefts.firstRow(next++)));
          if (rows.rowCount() > 0) {
            return rows;
          }
        }
        return null;
      }
    };
  }

  private void noteMatches(Batch pairs, BitSet flags) {
    LongVector numbers = (LongVector) pairs.column(placeColumn + 1);
    long[] values = numbers.values();
    for (int row = 0; row < pairs.rowCount(); row++) {
      int position = pairs.position(row);
      if (!numbers.isNull(position)) {
        flags.set(Math.toIntExact(values[position]));
      }
    }
  }

  /** The left rows of a semi join that had a partner, or those of any other that had none. */
  private BatchStream decided(BitSet flags) {
    boolean wanted = spec.type == Plan.JoinType.SEMI;
    return readLefts(rows -> {
      long[] numbers = ((LongVector) rows.column(placeColumn + 1)).values();
      int[] kept = IntStream.range(0, rows.size())
          .filter(row -> flags.get(Math.toIntExact(numbers[row])) == wanted)
          .toArray();
      return Batches.withColumns(
          rows.select(kept, kept.length),
          spec.leftOnly() ? rows.width() : spec.pairWidth(),
          column -> column < rows.width()
              ? rows.column(column)
              : Gather.repeat(spec.right.types.get(column - rows.width()), null, rows.size()));
    });
  }

  private Batch withPlaceLast(Batch rows) {
    int last = rows.width() - 2;
    return Batches.withColumns(
        rows,
        last + 1,
        column ->
            rows.column(column == last ? placeColumn : column < placeColumn ? column : column + 2));
  }
}
