package io.bennu.cluster.front;

import io.bennu.cluster.oracle.Oracle;
import io.bennu.engine.catalog.Counters;
import io.bennu.engine.disk.Edits;
import io.bennu.engine.disk.EntryKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** An engine's edits of its entries, as the oracle takes them. */
final class OracleEdits {
  private OracleEdits() {}

  /**
   * Gives the entries to what stores them. The regions stand for the tablets, and the oracle keeps
   * the counters apart: new ones are set first, and unused ones forgotten last.
   */
  static void store(Oracle oracle, Edits edits, Consumer<List<Oracle.Entry>> storing) {
    List<Oracle.Entry> entries = new ArrayList<>();
    List<Long> unusedCounters = new ArrayList<>();
    edits.forEach((key, value) -> {
      if (key[0] == EntryKind.COUNTER.prefix() && value == null) {
        unusedCounters.add(EntryKind.number(key, 0));
      } else if (key[0] == EntryKind.COUNTER.prefix()) {
        oracle.setCount(EntryKind.number(key, 0), Counters.drawn(value));
      } else if (key[0] != EntryKind.TABLET.prefix()
          || value == null
          || value.length == Long.BYTES) {
        // A horizon passes, and a manifest, which is longer, does not.
        entries.add(new Oracle.Entry(key, value));
      }
    });
    storing.accept(entries);
    unusedCounters.forEach(id -> oracle.setCount(id, 0));
  }
}
