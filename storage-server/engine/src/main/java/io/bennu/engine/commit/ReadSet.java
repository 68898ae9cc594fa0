package io.bennu.engine.commit;

import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.error.SqlError;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.LaterWrites;
import io.bennu.exec.constraint.KeysRead;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What has been scanned under a serializable snapshot. Any thread may use it. */
final class ReadSet {
  /** Past this, keys are remembered as wider ranges, which can only add conflicts. */
  private static final long MAX_BYTES = 16 << 20;

  private final Map<Table, KeysRead> tables = new HashMap<>();
  private long byteSize;

  synchronized void add(Table table, KeySelection keys) {
    KeysRead read = tables.computeIfAbsent(table, unread -> new KeysRead());
    byteSize -= read.byteSize();
    read.add(keys);
    byteSize += read.byteSize();
    if (byteSize > MAX_BYTES) {
      shrink();
    }
  }

  private void shrink() {
    tables.values().forEach(KeysRead::mergeOverlaps);
    tables.values().forEach(read -> read.shrinkTo(MAX_BYTES / 2 / tables.size()));

    byteSize = tables.values().stream().mapToLong(KeysRead::byteSize).sum();
  }

  /** Refuses if a commit after this one wrote any of the keys. Needs the commit lock. */
  synchronized void requireUnchangedSince(long commit) {
    tables.forEach((table, read) -> {
      SharedRows shared = table.tablets().shared();
      if (shared != null) {
        shared.dependOnDefinition();
      }
      if (isRedefined(table.definition(), commit) || isWritten(table, read, table.seenAt(commit))) {
        throw SqlError.CONFLICT.with(
            "Another transaction changed rows of %s that this serializable transaction has read or searched for. Run the transaction again."
                .formatted(table.name()));
      }
    });
  }

  /** What was dropped, truncated or for a time disabled does not show all later writes. */
  private static boolean isRedefined(Definition definition, long commit) {
    List<Definition.Version> versions = definition.versions();
    return definition.drop() != null
        || (definition.isStorage() && versions.get(versions.size() - 1).commit() > commit);
  }

  private static boolean isWritten(Table table, KeysRead read, long commit) {
    if (table.definition().current().options().raw()) {
      List<KeyRange> rows = new ArrayList<>(read.ranges());
      read.points().forEach(key -> rows.add(KeyPrefixes.range(key)));
      List<KeyRange> cells = KeyPrefixes.union(rows);
      return table.companions().values().stream()
          .anyMatch(
              family -> new LaterWrites(family.tablets(), family.rowKeys(), commit).touch(cells));
    }
    LaterWrites later = new LaterWrites(table.tablets(), table.rowKeys(), commit);
    return later.touchAny(read.points()) || later.touch(read.ranges());
  }
}
