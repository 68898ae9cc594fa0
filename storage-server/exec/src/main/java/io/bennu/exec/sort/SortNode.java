package io.bennu.exec.sort;

import io.bennu.api.plan.Plan;
import io.bennu.api.scan.BlockFilter;
import io.bennu.api.scan.TableScan;
import io.bennu.api.type.DataType;
import io.bennu.exec.narrow.Sieve;
import io.bennu.exec.run.Node;
import io.bennu.exec.run.Run;
import io.bennu.exec.run.Workers;
import io.bennu.exec.spill.MemoryAccount;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Each thread sorts what it reads into runs, which are merged as the rows are taken. */
public final class SortNode implements Node {
  private static final int ROW_BITS = 40;

  private final Node input;
  private final Sorter sorter;

  public SortNode(Node input, List<DataType> types, List<Plan.SortKey> keys) {
    this.input = input;
    this.sorter = new Sorter(types, keys);
  }

  /** A number that orders rows as the input does, from how many rows a thread has seen before. */
  public static long place(int piece, long rowsSeen) {
    return (long) piece << ROW_BITS | rowsSeen;
  }

  /** The piece of a {@link #place}. */
  public static int piece(long place) {
    return (int) (place >>> ROW_BITS);
  }

  @Override
  public TableScan open(Run run, long rowGoal, Sieve sieve) {
    return openTop(run, 0, ALL_ROWS, sieve);
  }

  /** Gives the rows from {@code offset} up to {@code limit}. Any after those are to be ignored. */
  public TableScan openTop(Run run, long offset, long limit, Sieve sieve) {
    AtomicLong cutoff = new AtomicLong(Long.MAX_VALUE);
    RowOrder order = sorter.order;
    BlockFilter blocks = limit < ALL_ROWS ? block -> order.bestRank(block) <= cutoff.get() : null;
    MemoryAccount memory = run.memory();
    List<SortedRuns> sinks = run.consume(part -> {
      TableScan rows = input.open(part, ALL_ROWS, sieve.withBlocks(blocks));
      boolean top = TopRanks.pays(limit, rows);
      return Workers.drain(
          part,
          rows,
          () -> new SortedRuns(
              sorter, memory, limit, top ? new TopRanks(order, (int) limit, cutoff) : null));
    });
    return sorter.merge(memory, sinks, offset, limit);
  }
}
