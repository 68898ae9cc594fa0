package io.bennu.cluster.oracle;

import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * For some past commits, the oldest transaction that was open then. The longer ago, the sparser
 * they are, so their number is bounded.
 */
final class Milestones {
  private static final int MAX_COUNT = 256;

  private final NavigableMap<Long, Long> byCommit = new TreeMap<>();

  void add(long lastCommit, long oldestOpen) {
    byCommit.merge(lastCommit, oldestOpen, Math::max);
    if (byCommit.size() > MAX_COUNT) {
      List<Long> commits = List.copyOf(byCommit.keySet());
      int densest = 1;
      for (int i = 2; i < commits.size() - 1; i++) {
        densest = gap(commits, i) < gap(commits, densest) ? i : densest;
      }
      byCommit.remove(commits.get(densest));
    }
  }

  /** What its removal would leave, beside its age. */
  private static double gap(List<Long> commits, int i) {
    long age = commits.get(commits.size() - 1) - commits.get(i);
    return (double) (commits.get(i + 1) - commits.get(i - 1)) / age;
  }

  long firstTransactionAfter(long commit) {
    Map.Entry<Long, Long> milestone = byCommit.floorEntry(commit);
    return milestone == null ? 0 : milestone.getValue();
  }

  byte[] toBytes() {
    ByteWriter out = new ByteWriter(2 * Long.BYTES * byCommit.size());
    byCommit.forEach((commit, transaction) -> {
      out.putLong(commit);
      out.putLong(transaction);
    });
    return out.toArray();
  }

  void read(ByteReader in) {
    while (in.hasMore()) {
      byCommit.put(in.getLong(), in.getLong());
    }
  }
}
