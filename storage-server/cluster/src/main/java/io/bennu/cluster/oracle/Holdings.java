package io.bennu.cluster.oracle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A front's own account of its transactions and locks. Any thread may call it. */
final class Holdings {
  private static final long MAX_ID_AGE_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long[] NONE = {};

  /** A session's lock. */
  record Held(long ticket, boolean catalog, boolean granted) {}

  private final Set<Long> transactions = new HashSet<>();
  private final List<Long> abandoned = new ArrayList<>();
  private final Set<Long> tickets = new HashSet<>();
  private final Map<Long, Held> bySession = new HashMap<>();
  private long lastNumber;
  private long nextId;
  private long endOfIds;
  private long idNanos;

  /** Numbers a request. */
  synchronized long number() {
    return ++lastNumber;
  }

  synchronized void offer(long firstId) {
    if (firstId >= endOfIds) {
      nextId = firstId;
      endOfIds = firstId + Head.IDS;
      idNanos = System.nanoTime();
    }
  }

  /** 0 if it has no fresh id. */
  synchronized long begin() {
    if (nextId == endOfIds || System.nanoTime() - idNanos > MAX_ID_AGE_NANOS) {
      return 0;
    }
    transactions.add(nextId);
    return nextId++;
  }

  synchronized void decided(long transaction) {
    transactions.remove(transaction);
  }

  synchronized void abandon(long transaction) {
    if (transactions.remove(transaction)) {
      abandoned.add(transaction);
    }
  }

  /** If they do not reach the oracle, a later report does as well. */
  synchronized long[] takeAbandoned() {
    if (abandoned.isEmpty()) {
      return NONE;
    }
    long[] taken = abandoned.stream().mapToLong(Long::longValue).toArray();
    abandoned.clear();
    return taken;
  }

  synchronized long newTicket() {
    tickets.add(++lastNumber);
    return lastNumber;
  }

  synchronized void drop(long ticket) {
    tickets.remove(ticket);
  }

  /** Returns the ticket of its earlier lock, or 0. */
  synchronized long hold(long session, Held lock) {
    Held earlier = bySession.put(session, lock);
    return earlier == null ? 0 : earlier.ticket;
  }

  /** 0 if it has none. */
  synchronized long ticketOf(long session) {
    Held lock = bySession.get(session);
    return lock == null ? 0 : lock.ticket;
  }

  /** Returns the ticket that it had, or 0. */
  synchronized long unlock(long session) {
    Held lock = bySession.remove(session);
    if (lock == null) {
      return 0;
    }
    drop(lock.ticket);
    return lock.ticket;
  }

  synchronized Map<Long, Held> locks() {
    return Map.copyOf(bySession);
  }

  /** It gives up the ids that it has not used. */
  synchronized Report report(long oldestRead, List<Long> idleTickets) {
    nextId = endOfIds;
    return new Report(
        number(), oldestRead, nextId, List.copyOf(transactions), List.copyOf(tickets), idleTickets);
  }
}
