package io.bennu.cluster.oracle;

import io.bennu.api.io.Bytes;

/** The commit numbers of the last half million or more transactions that committed. */
final class RecentCommits {
  private static final int GENERATION = 1 << 19;

  private Generation young = new Generation();
  private Generation old = new Generation();
  private long completeAbove;
  private int evictions;

  RecentCommits(long epoch) {
    completeAbove = epoch;
  }

  void add(long transaction, long commit) {
    if (young.count == GENERATION) {
      completeAbove = Math.max(completeAbove, old.greatest);
      evictions++;
      old = young;
      young = new Generation();
    }
    young.add(transaction, commit);
  }

  /** 0 if it has none. */
  long commitOf(long transaction) {
    long commit = young.get(transaction);
    return commit != 0 ? commit : old.get(transaction);
  }

  /** Whether it would have the transaction if that had committed. */
  boolean covers(long transaction) {
    return transaction > completeAbove;
  }

  /** Changes whenever it lets something go. */
  int evictions() {
    return evictions;
  }

  /** Pairs of longs, open addressed. Boxed, they would take three times the room. */
  private static final class Generation {
    long[] pairs = new long[64];
    int count;
    long greatest;

    void add(long transaction, long commit) {
      if (++count * 4 > pairs.length) {
        long[] smaller = pairs;
        pairs = new long[2 * smaller.length];
        for (int at = 0; at < smaller.length; at += 2) {
          if (smaller[at] != 0) {
            put(smaller[at], smaller[at + 1]);
          }
        }
      }
      put(transaction, commit);
      greatest = Math.max(greatest, transaction);
    }

    private void put(long transaction, long commit) {
      int at = find(transaction);
      pairs[at] = transaction;
      pairs[at + 1] = commit;
    }

    long get(long transaction) {
      return pairs[find(transaction) + 1];
    }

    private int find(long transaction) {
      int mask = pairs.length - 2;
      int at = (int) Bytes.mix(transaction) & mask;
      while (pairs[at] != 0 && pairs[at] != transaction) {
        at = (at + 2) & mask;
      }
      return at;
    }
  }
}
