package io.bennu.cluster.front;

import static java.util.Objects.requireNonNull;

import io.bennu.api.Write;
import io.bennu.api.key.KeySelection;
import io.bennu.cluster.oracle.Proposal;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.TableWrite;
import io.bennu.exec.constraint.KeysRead;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the oracle must know of a large commit for the sake of FOR UPDATE: the rows that it locks,
 * and those that nobody may have locked since it read them. Many keys become wider ranges.
 */
final class LockedKeys {
  private static final long MAX_BYTES = 2 << 20;

  /** A blind one stands for the rows that are locked. */
  private record Read(Table table, long commit) {}

  private final Map<Read, KeysRead> keys = new HashMap<>();

  void add(TableWrite write) {
    if (write.readCommit() != TableWrite.BLIND) {
      add(write, write.readCommit());
    }
    if (write.rows().kind() == Write.Kind.LOCK) {
      add(write, TableWrite.BLIND);
    }
  }

  private void add(TableWrite write, long readCommit) {
    KeysRead read =
        keys.computeIfAbsent(new Read(write.table(), readCommit), unseen -> new KeysRead());
    read.add(new KeySelection.Points(write.rows().keyList()));
    read.shrinkTo(MAX_BYTES / keys.size());
  }

  List<Proposal.Keys> locked() {
    return keys.keySet().stream()
        .filter(read -> read.commit == TableWrite.BLIND)
        .map(this::keysOf)
        .toList();
  }

  List<Proposal.Unlocked> unlocked() {
    return keys.keySet().stream()
        .filter(read -> read.commit != TableWrite.BLIND)
        .map(read -> new Proposal.Unlocked(read.commit, keysOf(read)))
        .toList();
  }

  private Proposal.Keys keysOf(Read read) {
    return Trial.keys(read.table, requireNonNull(keys.get(read)));
  }
}
