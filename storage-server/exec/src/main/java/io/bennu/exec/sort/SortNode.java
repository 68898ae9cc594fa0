package io.bennu.exec.sort;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.MemoryAccount;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Each thread sorts what it reads into runs, which are merged as the rows are taken. */
public final class SortNode implements Node {
  private static final int ROW_BITS = 40;

  private final Node input;

  /** The input's columns, and then each row's place in the input. */
  private final List<DataType> heldTypes;

  private final RowOrder order;

  public SortNode(Node input, List<DataType> types, List<Plan.SortKey> keys) {
    this.input = input;
    this.heldTypes = Stream.concat(types.stream(), Stream.of(DataType.BIGINT)).toList();
    this.order = new RowOrder(keys);
  }

  /** A number that orders rows as the input does, from how many rows a thread has seen before. */
  public static long place(int piece, long rowsSeen) {
    return (long) piece << ROW_BITS | rowsSeen;
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    return openTop(run, ALL_ROWS, sieve);
  }

  /** Gives the first {@code limit} rows in order. Any rows after those are to be ignored. */
  public TableScan openTop(Run run, long limit, Sieve sieve) {
    boolean top = limit <= TopRanks.MAX_LIMIT;
    AtomicLong cutoff = new AtomicLong(Long.MAX_VALUE);
    BlockFilter blocks = top ? block -> order.bestRank(block) <= cutoff.get() : null;
    MemoryAccount memory = run.memory();
    List<Batch> runs = new ArrayList<>();
    for (SortedRuns sorted : Workers.drain(
        run,
        input.open(run, ALL_ROWS, sieve.withBlocks(blocks)),
        () -> new SortedRuns(
            heldTypes,
            order,
            top ? new TopRanks(order, (int) limit, cutoff) : null,
            memory.new Share("A sort")))) {
      runs.addAll(sorted.runs());
    }
    return new MergedRuns(heldTypes.subList(0, heldTypes.size() - 1), order, runs, limit);
  }
}
