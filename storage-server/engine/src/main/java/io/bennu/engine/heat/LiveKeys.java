package io.bennu.engine.heat;

import io.bennu.api.ReadView;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.vector.BytesVector;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.block.ResolvedRows;
import io.bennu.engine.block.Rows;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.shared.SharedRows;
import io.bennu.engine.tablet.Run;
import io.bennu.engine.tablet.Tablet;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Picks keys of rows that exist, and reads a bounded number of pages however large the table is.
 *
 * @param pin holds the tablets, and says which rows exist
 */
record LiveKeys(Table table, Readers.Pin pin, Runnable checkCancelled) {
  private static final int TRIED_ROWS = 512;

  /** Stored keys, ascending and distinct, with about as many rows between each two. */
  List<Key> spreadOver(KeyRange wanted) {
    List<Key> keys = new ArrayList<>();
    if (table.definition().current().options().raw()) {
      // Its rows lie in its companions, under the row's key and then a qualifier.
      for (Table family : table.companions().values()) {
        for (Key cell : pick(family, wanted)) {
          keys.add(
              Key.copyOf(cell.bytes(), 0, family.rowKeys().codec().partEnd(0, cell.bytes(), 0)));
        }
      }
    } else {
      keys.addAll(pick(table, wanted));
    }
    return keys.stream().sorted().distinct().toList();
  }

  private List<Key> pick(Table from, KeyRange wanted) {
    Visibility visibility = Visibility.of(
        from.definition().lifetimes(), from.seenAt(pin.commit()), ReadView.UNBOUNDED, pin::millis);
    SharedRows shared = from.tablets().shared();
    List<Rows> sets = shared == null
        ? rowsIn(from, wanted)
        : new SpreadRows(shared, visibility, checkCancelled)
            .in(from.rowKeys().inAllBuckets(wanted));
    long stride = 1 + sets.stream().mapToLong(Rows::count).sum() / TRIED_ROWS;
    // Seeded, so that a table that has not changed keeps its ranges.
    SplittableRandom random = new SplittableRandom(0);
    List<Key> keys = new ArrayList<>();
    long strides = 0;
    long next = 0;
    long first = 0;
    for (Rows rows : sets) {
      for (; next < first + rows.count(); next = ++strides * stride + random.nextLong(stride)) {
        checkCancelled.run();
        Rows row = rows.slice((int) (next - first), (int) (next - first) + 1);
        boolean[] absent = new ResolvedRows(row, visibility).absent();
        if (absent == null || !absent[0]) {
          keys.add(KeySearch.keyAt(row.keys(), row.row(0)));
        }
      }
      first += rows.count();
    }
    return keys;
  }

  private List<Rows> rowsIn(Table from, KeyRange wanted) {
    List<Rows> sets = new ArrayList<>();
    for (KeyRange range : from.rowKeys().inAllBuckets(wanted)) {
      for (Tablet tablet : from.tablets().between(range.start(), range.end())) {
        checkCancelled.run();
        for (int run = 0; run < tablet.runs().size(); run++) {
          addGroups(tablet, run, range, sets);
        }
        sets.add(newRows(tablet, range));
      }
    }
    return sets;
  }

  private static void addGroups(Tablet tablet, int number, KeyRange range, List<Rows> sets) {
    Run run = tablet.runs().get(number);
    int first = run.groupFrom(range.start());
    int last = run.groupsBefore(range.end()) - 1;
    for (int group = first; group <= last; group++) {
      Rows rows = tablet.group(number, group);
      var keys = run.groups().get(group).summary();
      int start = keys.firstKey().compareTo(range.start()) < 0 ? rows.search(range.start(), 0) : 0;
      int end = keys.lastKey().compareTo(range.end()) < 0
          ? rows.count()
          : rows.search(range.end(), start);
      sets.add(rows.slice(start, end));
    }
  }

  private static Rows newRows(Tablet tablet, KeyRange range) {
    Rows all = tablet.newRows();
    BytesVector keys = all.block().keys();
    int[] inRange = IntStream.range(0, all.count())
        .filter(row -> range.start().compareTo(keys.data(), keys.start(row), keys.end(row)) <= 0
            && range.end().compareTo(keys.data(), keys.start(row), keys.end(row)) > 0)
        .toArray();
    return all.with(inRange, inRange.length);
  }
}
