package io.bennu.engine.check;

import static io.bennu.engine.check.Findings.require;

import io.bennu.api.error.SqlError;
import io.bennu.api.key.Key;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.Vector;
import io.bennu.engine.blob.Blob;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.ColumnBuffer;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.Rows;
import io.bennu.engine.stripe.Directory;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import io.bennu.exec.batch.Vectors;

/**
 * Decodes a tablet whose checksums hold, and verifies what reads rely on without looking: the order
 * of keys, that a look-up finds each, and the bounds by which scans skip a group.
 */
final class TabletCheck {
  private final String table;
  private final Tablet tablet;
  private final Findings findings;
  private final ColumnBuffer buffer = new ColumnBuffer();

  TabletCheck(String table, Tablet tablet, Findings findings) {
    this.table = table;
    this.tablet = tablet;
    this.findings = findings;
  }

  void run() {
    for (Run run : tablet.runs()) {
      require(
          run.groups().size() == run.groupCount()
              && run.groups().stream().mapToLong(Group::rowCount).sum() == run.rowCount(),
          "Tablet " + tablet.id() + " counts other rows than its groups have.");
      Group previous = null;
      for (Group group : run.groups()) {
        String place = table + ", keys " + shortened(group.summary().firstKey()) + " to "
            + shortened(group.summary().lastKey());
        if (previous != null
            && previous.summary().lastKey().compareTo(group.summary().firstKey()) >= 0) {
          findings.add(place, "They do not sort after those of the group before.");
        }
        findings.attempt(place, () -> check(group));
        previous = group;
      }
    }
  }

  private void check(Group group) {
    Blob blob = group.blobs().findFirst().orElseThrow();
    Directory directory = new Directory(blob.read(0));
    BytesVector keys = directory.keys(blob, 0, group.rowCount());
    checkOrder(group.summary(), keys);
    checkLookUps(group, keys);
    for (int entry = 0; entry < directory.entryCount(); entry++) {
      Vector values = directory.read(blob, entry, 0, group.rowCount(), buffer);
      checkBounds(directory, entry, values, group.rowCount());
    }
    checkVersions(group);
  }

  private void checkOrder(Group.Summary summary, BytesVector keys) {
    for (int row = 1; row < summary.rowCount(); row++) {
      if (KeySearch.compare(keys, row - 1, keys, row) >= 0) {
        throw SqlError.DAMAGED_DATA.with("The key " + keyAt(keys, row) + " is out of order.");
      }
    }
    require(
        KeySearch.keyAt(keys, 0).equals(summary.firstKey())
            && KeySearch.keyAt(keys, summary.rowCount() - 1).equals(summary.lastKey()),
        "The group starts or ends with another key than its summary says.");
    require(
        summary.firstKey().compareTo(tablet.range().start()) >= 0
            && summary.lastKey().compareTo(tablet.range().end()) < 0,
        "They lie outside their tablet's range.");
  }

  /** A look-up goes through the filters, from the newest run to the oldest. */
  private void checkLookUps(Group group, BytesVector keys) {
    for (int row = 0; row < group.rowCount(); row++) {
      Rows found =
          tablet.probe(keys.data(), keys.start(row), keys.end(row), KeySearch.hash(keys, row));
      if (found == null || !found.block().equals(group) || found.from() != row) {
        String fault = found == null ? " is not found by a look-up." : " is stored twice.";
        throw SqlError.DAMAGED_DATA.with("The key " + keyAt(keys, row) + fault);
      }
    }
  }

  private static void checkBounds(Directory directory, int entry, Vector values, int rowCount) {
    long min = directory.min(entry);
    long max = directory.max(entry);
    boolean within = true;
    for (int row = 0; row < rowCount; row++) {
      if (!values.isNull(row)) {
        long value = Vectors.prefix(values, row);
        within &= min <= value && value <= max;
      }
    }
    require(within, "Column id " + directory.columnId(entry) + " has a value outside its bounds.");
  }

  private void checkVersions(Group group) {
    Block.Versions versions = group.versions();
    for (int row = 0; row < group.rowCount(); row++) {
      if (versions.columnsSet(row) == null) {
        require(group.history(row).touches(row), "A row has lost its history.");
      } else {
        require(
            versions.commit(row) <= group.maxCommit()
                && versions.timestamp(row) >= group.minTimestamp()
                && versions.timestamp(row) <= group.maxTimestamp(),
            "A row's version lies outside the group's span of time.");
      }
    }
    ChangeList patch = group.patch();
    require(patch.count() == group.patchCount(), "Its patch has lost or gained changes.");
    for (int change = 0; change < patch.count(); change++) {
      require(
          patch.row(change) < group.rowCount() && group.patches().touches(patch.row(change)),
          "Its patch changes a row that it does not list.");
    }
  }

  private static String keyAt(BytesVector keys, int row) {
    return shortened(KeySearch.keyAt(keys, row));
  }

  private static String shortened(Key key) {
    int shown = 32;
    return key.bytes().length <= shown ? key.toString() : Key.copyOf(key.bytes(), 0, shown) + "...";
  }
}
