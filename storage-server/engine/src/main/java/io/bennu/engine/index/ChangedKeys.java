package io.bennu.engine.index;

import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.api.key.KeySelection;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BytesVector;
import io.bennu.api.vector.BytesVectorBuilder;
import io.bennu.api.vector.Vector;
import io.bennu.engine.block.KeySearch;
import io.bennu.engine.bulk.Scratch;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.journal.Entries;
import io.bennu.engine.journal.KeyPage;
import io.bennu.exec.run.BatchStream;
import io.bennu.exec.sort.ExternalSort;
import io.bennu.exec.spill.MemoryAccount;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reads from a table's journal which rows were written after a commit that an open read holds. */
final class ChangedKeys {
  private ChangedKeys() {}

  /** How many pages of keys, of a few thousand each, have been written since. */
  static int pagesSince(Table table, long commit) {
    Entries journal = table.journal().entries();
    return journal.pageCount() - journal.first(mark -> mark.commit() > commit).page();
  }

  /** Gives each key of a range that the commits after one and up to another wrote, once. */
  static void forEach(
      Table table,
      KeyRange range,
      long after,
      long upTo,
      Scratch scratch,
      Consumer<KeySelection> action) {
    try (MemoryAccount memory = scratch.newAccount()) {
      ExternalSort sort = new ExternalSort(
          memory, List.of(DataType.VARBINARY), List.of(new Plan.SortKey(0, false, true)));
      Entries journal = table.journal().entries();
      int first = journal.first(mark -> mark.commit() > after).page();
      for (int page = first; page < journal.pageCount(); page++) {
        sort.add(
            wanted(journal.page(page).read(), table.rowKeys().saltBytes(), range, after, upTo));
      }
      BatchStream sorted = sort.sorted();
      Key last = null;
      for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
        List<Key> keys = new ArrayList<>();
        for (int row = 0; row < batch.rowCount(); row++) {
          Key key = KeySearch.keyAt((BytesVector) batch.column(0), batch.position(row));
          if (!key.equals(last)) {
            keys.add(key);
          }
          last = key;
        }
        action.accept(new KeySelection.Points(keys));
      }
    }
  }

  private static Batch wanted(KeyPage page, int saltBytes, KeyRange range, long after, long upTo) {
    BytesVector stored = page.keys();
    BytesVectorBuilder keys = new BytesVectorBuilder(page.count());
    for (int entry = 0; entry < page.count(); entry++) {
      long commit = page.mark(entry).commit();
      int start = stored.start(entry) + saltBytes;
      int end = stored.end(entry);
      if (commit > after
          && commit <= upTo
          && range.start().compareTo(stored.data(), start, end) <= 0
          && range.end().compareTo(stored.data(), start, end) > 0) {
        keys.append(stored.data(), start, end);
      }
    }
    return new Batch(new Vector[] {keys.vector()}, keys.size());
  }
}
