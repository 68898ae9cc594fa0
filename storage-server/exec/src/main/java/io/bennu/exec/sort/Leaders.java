package io.bennu.exec.sort;

import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.Vector;
import io.bennu.exec.batch.Batches;
import io.bennu.exec.batch.Buffers;
import io.bennu.exec.expr.Condition;
import io.bennu.exec.hash.KeyTable;
import io.bennu.exec.spill.MemoryAccount;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Drops rows that cannot be among the first few of their partition, so that they are never sorted.
 * It remembers the best {@link RowOrder ranks} of each partition that its thread has seen, and
 * passes everything once it is refused memory or drops too little.
 */
public final class Leaders implements Condition {
  private static final int MOST_PLACES = 128;

  /** It gives up when more than this share has passed of as many rows as came before. */
  private static final double USELESS = 0.9;

  private static final long FIRST_JUDGED = 1 << 16;

  private final int[] partition;
  private final RowOrder order;
  private final int places;
  private final boolean dense;
  private final MemoryAccount.Share memory;
  private @Nullable KeyTable table;
  private KeyTable.@Nullable Lookup lookup;

  /** For each partition, its best ranks from the worst to the very best. */
  private long[] best = Buffers.NO_LONGS;

  private long[] ranks = Buffers.NO_LONGS;
  private long rowsSeen;
  private long rowsPassed;
  private long nextJudged = FIRST_JUDGED;

  /**
   * The keys are the partition's, and then the first of the order.
   *
   * @param places a row is dropped when it is behind so many others
   * @param dense whether peers count as one
   */
  public Leaders(
      MemoryAccount account,
      List<DataType> types,
      List<Plan.SortKey> keys,
      int places,
      boolean dense) {
    int last = keys.size() - 1;
    this.partition = keys.stream().limit(last).mapToInt(Plan.SortKey::field).toArray();
    this.order = new RowOrder(keys.subList(last, last + 1));
    this.places = places;
    this.dense = dense;
    this.memory = account.new Share("A window function");
    if (last > 0) {
      table = new KeyTable(IntStream.of(partition).mapToObj(types::get).toList());
      lookup = table.new Lookup(true);
    }
  }

  /** Whether it is worth looking for so many of each partition. */
  public static boolean pays(long places) {
    return places >= 1 && places <= MOST_PLACES;
  }

  @Override
  public int select(Batch rows, int[] out) {
    if (table == null && partition.length > 0) {
      return rows.rowCount();
    }
    int[] ids = lookup == null
        ? new int[rows.size()]
        : lookup.ids(Batches.withColumns(rows, partition.length, i -> rows.column(partition[i])));
    if (table != null && !(isUseful() && hasMemory(table))) {
      table = null;
      lookup = null;
      best = Buffers.NO_LONGS;
      memory.resize(0);
      return rows.rowCount();
    }
    makeRoom(table == null ? 1 : table.size());
    rank(rows);
    // Those that a row of the same batch beats are dropped by the second look.
    int count = contenders(ids, Batches.positions(rows), rows.rowCount(), out);
    for (int i = 0; i < count; i++) {
      offer(ids[out[i]] * places, ranks[out[i]]);
    }
    count = contenders(ids, out, count, out);
    rowsSeen += rows.rowCount();
    rowsPassed += count;
    return count;
  }

  private boolean isUseful() {
    if (rowsSeen < nextJudged) {
      return true;
    }
    boolean useful = (double) rowsPassed <= USELESS * (double) rowsSeen;
    rowsSeen = 0;
    rowsPassed = 0;
    nextJudged *= 2;
    return useful;
  }

  /** It takes only a part of what it could, since the sort needs memory more. */
  private boolean hasMemory(KeyTable keys) {
    long bytes = 2 * keys.byteSize() + 3L * Long.BYTES * places * keys.size();
    return bytes < Math.min(Integer.MAX_VALUE, memory.room() / 4) && memory.tryResize(bytes);
  }

  private void makeRoom(int partitions) {
    int before = best.length;
    if (partitions * places > before) {
      best = Arrays.copyOf(best, Math.max(partitions * places, 2 * before));
      Arrays.fill(best, before, best.length, Long.MAX_VALUE);
    }
  }

  private void rank(Batch rows) {
    ranks = Buffers.fit(ranks, rows.size());
    Vector first = rows.column(order.firstKey().field());
    int[] positions = Batches.positions(rows);
    for (int row = 0, count = rows.rowCount(); row < count; row++) {
      ranks[positions[row]] = order.rank(first, positions[row]);
    }
  }

  private int contenders(int[] ids, int[] positions, int count, int[] out) {
    int kept = 0;
    for (int row = 0; row < count; row++) {
      int position = positions[row];
      out[kept] = position;
      kept += ranks[position] <= best[ids[position] * places] ? 1 : 0;
    }
    return kept;
  }

  private void offer(int worst, long rank) {
    int past = worst;
    while (past < worst + places && best[past] > rank) {
      past++;
    }
    if (past > worst && !(dense && past < worst + places && best[past] == rank)) {
      for (int at = worst + 1; at < past; at++) {
        best[at - 1] = best[at];
      }
      best[past - 1] = rank;
    }
  }
}
