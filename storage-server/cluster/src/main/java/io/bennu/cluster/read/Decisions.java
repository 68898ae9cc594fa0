package io.bennu.cluster.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.api.io.Bytes;
import io.bennu.cluster.oracle.Oracle;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a server has learnt from the oracle of its tentative cells. Any thread may call it. */
public final class Decisions {
  private static final int RECENT = 1 << 14;
  private static final int REMEMBERED = 200_000;

  private final Supplier<Oracle> oracle;
  private final Cache<Long, Long> known =
      Caffeine.newBuilder().maximumSize(REMEMBERED).executor(Runnable::run).build();

  /** In front of that cache, since a scan may meet another transaction in every row. */
  private final @Nullable Commit[] recent = new Commit[RECENT];

  private record Commit(long transaction, long number) {}

  public Decisions(Supplier<Oracle> oracle) {
    this.oracle = oracle;
  }

  /** As {@link Oracle#decisions}, in one round trip at most. */
  public Map<Long, Long> of(Set<Long> transactions) {
    Map<Long, Long> found = new HashMap<>(known.getAllPresent(transactions));
    if (found.size() < transactions.size()) {
      long[] asked = transactions.stream()
          .filter(id -> !found.containsKey(id))
          .mapToLong(Long::longValue)
          .toArray();
      long[] answers = oracle.get().decisions(asked);
      for (int i = 0; i < asked.length; i++) {
        found.put(asked[i], answers[i]);
        if (answers[i] != Oracle.OPEN && answers[i] != Oracle.FORGOTTEN) {
          known.put(asked[i], answers[i]);
        }
      }
    }
    found.forEach((transaction, outcome) -> {
      if (outcome > 0) {
        recent[slot(transaction)] = new Commit(transaction, outcome);
      }
    });
    return found;
  }

  /** The number of a commit that was asked about lately, or else {@link Oracle#OPEN}. */
  long recentCommit(long transaction) {
    Commit commit = recent[slot(transaction)];
    return commit != null && commit.transaction == transaction ? commit.number : Oracle.OPEN;
  }

  private static int slot(long transaction) {
    return (int) Bytes.mix(transaction) & (RECENT - 1);
  }

  /**
   * Reads cells, and returns what became of the transactions whose cells were tentative. One that
   * is forgotten may have been settled in between, so it reads again. If they are still there, it
   * failed.
   */
  public Map<Long, Long> after(Supplier<Set<Long>> read) {
    Set<Long> forgotten = new HashSet<>();
    while (true) {
      Set<Long> tentative = read.get();
      Map<Long, Long> decided = tentative.isEmpty() ? Map.of() : of(tentative);
      int count = forgotten.size();
      decided.forEach((transaction, outcome) -> {
        if (outcome == Oracle.FORGOTTEN) {
          forgotten.add(transaction);
        }
      });
      if (forgotten.size() == count) {
        return decided;
      }
    }
  }
}
