package io.bennu.cluster.oracle;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/** What the oracle knows of one front. */
final class Lease {
  private static final int REMEMBERED_COUNTS = 128;

  final long id;

  /** Its transactions with smaller ids are of an earlier lease, or of an earlier oracle. */
  final long birth;

  /** By the time of {@link Leases}. */
  long expiresAt;

  /** The number of its last request that wrote entries or set a counter. */
  long lastWrite;

  /** The batch that stores that, its start or its end. */
  long storedIn;

  boolean ended;

  private Report report;
  private Set<Long> transactions = Set.of();
  private final Set<Long> endedTickets = new HashSet<>();
  private final Map<Long, Long> counted = new LinkedHashMap<>();

  /** @param marks what it may need until it reports */
  Lease(long id, long birth, Oracle.Marks marks) {
    this.id = id;
    this.birth = birth;
    report = new Report(
        0, marks.oldestRead(), marks.oldestTransaction(), List.of(), List.of(), List.of());
  }

  Report report() {
    return report;
  }

  void accept(Report latest) {
    if (latest.number() > report.number()) {
      report = latest;
      transactions = new HashSet<>(latest.transactions());
      endedTickets.removeIf(ticket -> !mayHold(ticket));
    }
  }

  /** Each id from this on may be one of its open transactions. */
  long openFrom() {
    return Math.max(birth, report.nextTransaction());
  }

  boolean mayCommit(long transaction) {
    return !ended
        && (transaction >= openFrom()
            || (transaction >= birth && transactions.contains(transaction)));
  }

  private boolean mayHold(long ticket) {
    return ticket > report.number() || report.tickets().contains(ticket);
  }

  /** Whether a lock or a definition is still wanted. Once it is not, it never is again. */
  boolean isLive(long ticket) {
    return !ended && mayHold(ticket) && !endedTickets.contains(ticket);
  }

  void end(long ticket) {
    endedTickets.add(ticket);
  }

  /** Answers a request to count as it did before, so that a lost reply leaves no gap. */
  long countOnce(long request, LongSupplier count) {
    long before = counted.computeIfAbsent(request, unused -> count.getAsLong());
    if (counted.size() > REMEMBERED_COUNTS) {
      counted.remove(counted.keySet().iterator().next());
    }
    return before;
  }
}
