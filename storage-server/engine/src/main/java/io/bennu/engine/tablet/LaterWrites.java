package io.bennu.engine.tablet;

import io.bennu.api.ReadView;
import io.bennu.api.io.Bytes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.Block;
import io.bennu.engine.block.Change;
import io.bennu.engine.block.ChangeList;
import io.bennu.engine.block.Group;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.NewRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.VersionFinder;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.shared.SharedRows;
import java.util.Collection;
import java.util.List;

/**
 * Tells whether the commits after a given one wrote certain keys of a table. It looks at those
 * commits' own versions, which an open read at the given commit keeps from being dropped. Keys are
 * without salt. Needs the commit lock.
 */
public final class LaterWrites {
  private final Tablets tablets;
  private final RowKeys rowKeys;
  private final long commit;

  public LaterWrites(Tablets tablets, RowKeys rowKeys, long commit) {
    this.tablets = tablets;
    this.rowKeys = rowKeys;
    this.commit = commit;
  }

  /** The keys are whole ones, in any order. */
  public boolean touchAny(Collection<Key> keys) {
    SharedRows shared = tablets.shared();
    return shared != null
        ? touch(shared, new KeySelection.Points(keys.stream().sorted().toList()))
        : keys.stream().anyMatch(this::touch);
  }

  private boolean touch(SharedRows shared, KeySelection keys) {
    return shared.isWrittenAfter(
        commit, rowKeys.storedRanges(keys).stream().flatMap(List::stream).toList());
  }

  private boolean touch(Key wholeKey) {
    byte[] key = rowKeys.stored(wholeKey).bytes();
    Rows row = tablets
        .holding(key, 0, key.length)
        .find(key, 0, key.length, Bytes.hash(key, 0, key.length));
    return row != null && new VersionFinder(row, Visibility.ALL).changedAfter(row.from(), commit);
  }

  /** The ranges are ascending and disjoint. */
  public boolean touch(List<KeyRange> ranges) {
    SharedRows shared = tablets.shared();
    if (shared != null) {
      return touch(shared, new KeySelection.Ranges(ranges, null));
    }
    for (int bucket = 0; !ranges.isEmpty() && bucket < rowKeys.bucketCount(); bucket++) {
      Key start = rowKeys.inBucket(bucket, ranges.get(0).start());
      Key end = rowKeys.inBucket(bucket, ranges.get(ranges.size() - 1).end());
      for (Tablet tablet : tablets.between(start, end)) {
        if (inNewRows(tablet, ranges) || inGroups(tablet, ranges)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean inNewRows(Tablet tablet, List<KeyRange> ranges) {
    NewRows block = tablet.delta().newRows();
    for (int row = block.rowCount() - 1; row >= 0; row--) {
      if (block.commit(row) != NewRows.NO_COMMIT && block.commit(row) <= commit) {
        break;
      } else if (block.isLive(row) && holds(ranges, block.keys(), row)) {
        return true;
      }
    }
    return inChanges(block, tablet.delta().changes(0), ranges);
  }

  private boolean inGroups(Tablet tablet, List<KeyRange> ranges) {
    boolean flushedSince = tablet.flushedCommit() > commit;
    for (int number = 1; number < tablet.blockCount(); number++) {
      ChangeList changes = tablet.delta().changes(number);
      if (!flushedSince && changes.lastCommit() <= commit) {
        continue;
      }
      Group group = (Group) tablet.block(number).block();
      if (overlaps(ranges, group.summary())
          && (inChanges(group, changes, ranges)
              || (flushedSince
                  && (inChanges(group, group.patch(), ranges) || inStoredStates(group, ranges))))) {
        return true;
      }
    }
    return false;
  }

  private boolean inStoredStates(Group group, List<KeyRange> ranges) {
    if (group.isVisible(new Visibility(commit, ReadView.UNBOUNDED))) {
      return false;
    }
    Block.Versions versions = group.versions();
    BytesVector keys = group.keys();
    for (int row = 0; row < group.rowCount(); row++) {
      if (versions.commit(row) > commit && holds(ranges, keys, row)) {
        return true;
      }
    }
    return false;
  }

  private boolean inChanges(Block block, ChangeList changes, List<KeyRange> ranges) {
    byte[] data = changes.data();
    for (int index = changes.firstAfter(commit); index < changes.count(); index++) {
      int start = changes.start(index);
      if (Change.commit(data, start) > commit
          && Change.isCommittedBy(data, start, Long.MAX_VALUE)
          && holds(ranges, block.keys(), changes.row(index))) {
        return true;
      }
    }
    return false;
  }

  private boolean overlaps(List<KeyRange> ranges, Group.Summary group) {
    byte[] first = group.firstKey().bytes();
    byte[] last = group.lastKey().bytes();
    int index = KeySearch.endingAfter(ranges, first, rowKeys.saltBytes(), first.length);
    return startsBy(ranges, index, last, rowKeys.saltBytes(), last.length);
  }

  private boolean holds(List<KeyRange> ranges, BytesVector keys, int row) {
    int from = keys.start(row) + rowKeys.saltBytes();
    int index = KeySearch.endingAfter(ranges, keys.data(), from, keys.end(row));
    return startsBy(ranges, index, keys.data(), from, keys.end(row));
  }

  private static boolean startsBy(List<KeyRange> ranges, int index, byte[] key, int from, int to) {
    return index < ranges.size() && ranges.get(index).start().compareTo(key, from, to) <= 0;
  }
}
