package io.bennu.engine;

import io.bennu.api.catalog.Tenants;
import io.bennu.api.cell.KeyPrefixes;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.engine.catalog.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Takes a {@link ReadView#hidden view's hidden} keys out of a scan. */
final class HiddenRows {
  private HiddenRows() {}

  /** The keys are as the session knows them, in any order. */
  static KeySelection without(KeySelection selected, List<Key> keys, Table table, Access access) {
    Key prefix = access.sharesWithOthers(table)
        ? Tenants.keysOf(table.definition().current(), access.tenant()).start()
        : Key.MIN;
    NavigableSet<Key> hidden = new TreeSet<>();
    keys.forEach(key -> hidden.add(KeyPrefixes.join(prefix, key)));
    if (!(selected instanceof KeySelection.Ranges given)) {
      List<Key> points = ((KeySelection.Points) selected).keys();
      return new KeySelection.Points(
          points.stream().filter(key -> !hidden.contains(key)).toList());
    }
    List<KeyRange> rest = new ArrayList<>();
    for (KeyRange range : given.ranges()) {
      Key start = range.start();
      for (Key key : hidden.subSet(range.start(), range.end())) {
        add(start, key, rest);
        start = Key.max(start, key.afterPrefix());
      }
      add(start, range.end(), rest);
    }
    return new KeySelection.Ranges(rest, given.skips());
  }

  private static void add(Key start, Key end, List<KeyRange> ranges) {
    if (start.compareTo(end) < 0) {
      ranges.add(new KeyRange(start, end));
    }
  }
}
