package io.bennu.exec.operator;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.Plan;
import io.bennu.exec.expr.Bindings;
import io.bennu.exec.keys.KeyProduct;
import io.bennu.exec.keys.KeySelector;
import io.bennu.exec.keys.ScanPath;
import io.bennu.exec.narrow.KeySet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Turns the key sets that reach one scan into gets or ranges. Any thread may use it. */
final class Seeker {
  /** Seeking this many keys is quick enough not to weigh it against a scan. */
  private static final int FEW_KEYS = 32;

  /** Seeking one key takes about as long as testing this many rows. */
  private static final int ROWS_PER_SEEK = 150;

  /** The rows to read for one key set, and the sets that they must still be tested against. */
  record Sought(KeySelector.Selected selected, List<KeySet> untested) {}

  private final Plan.Scan scan;

  /** For each column of the scan, its key part, or -1. */
  private final int[] parts;

  private final Map<Integer, KeyProduct> products = new ConcurrentHashMap<>(2);

  Seeker(Plan.Scan scan, List<Column> columns) {
    this.scan = scan;
    this.parts = ScanPath.parts(scan.table(), columns);
  }

  /**
   * Null if no set continues the key, or a scan is quicker.
   *
   * @param rowsToScan about how many rows the scan would read otherwise
   */
  @Nullable
  Sought seek(Bindings bindings, List<KeySet> keySets, LongSupplier rowsToScan) {
    List<KeySet> others = new ArrayList<>(keySets);
    others.sort(Comparator.comparingInt(KeySet::count));
    for (int i = 0; i < others.size(); i++) {
      KeySet keys = others.get(i);
      int[] valueOfPart = valueOfEachPart(keys);
      int first = 0;
      while (first < valueOfPart.length && valueOfPart[first] < 0) {
        first++;
      }
      int end = first;
      while (end < valueOfPart.length && valueOfPart[end] >= 0) {
        end++;
      }
      KeySelector.Selected selected = first < end && pays(keys, rowsToScan)
          ? product(first, end).select(bindings, keys, Arrays.copyOfRange(valueOfPart, first, end))
          : null;
      if (selected != null) {
        if (keys.mustSeek() || end - first == keys.columns().length) {
          others.remove(i);
        }
        return new Sought(selected, others);
      }
    }
    return null;
  }

  private int[] valueOfEachPart(KeySet keys) {
    int[] values = new int[scan.table().key().size()];
    Arrays.fill(values, -1);
    int[] columns = keys.columns();
    for (int value = 0; value < columns.length; value++) {
      if (columns[value] >= 0 && parts[columns[value]] >= 0) {
        values[parts[columns[value]]] = value;
      }
    }
    return values;
  }

  private static boolean pays(KeySet keys, LongSupplier rowsToScan) {
    return keys.mustSeek()
        || keys.count() <= FEW_KEYS
        || keys.count() < rowsToScan.getAsLong() / ROWS_PER_SEEK;
  }

  private KeyProduct product(int first, int end) {
    return products.computeIfAbsent(
        (first << Short.SIZE) | end,
        unused -> new KeyProduct(scan.table(), scan.keyFilter(), first, end));
  }
}
