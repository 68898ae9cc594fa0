package io.bennu.engine;

import io.bennu.api.catalog.TableStatistics;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.commit.Readers;
import io.bennu.engine.statistics.Statistics;
import io.bennu.engine.tablet.Tablet;
import java.util.Map;

/** What one session may learn of a table's size and values. */
record SessionEstimates(Statistics samples, Access access, Readers.Pins pins) {
  long rows(Table table) {
    if (table.isForeign()) {
      return access.estimateForeignRows(table.definition().current());
    } else if (isRaw(table)) {
      // A row has at least one cell, so the fullest family is a fair guess.
      return table.companions().values().stream()
          .mapToLong(SessionEstimates::storedRows)
          .max()
          .orElse(0);
    } else if (access.sharesWithOthers(table)) {
      return TenantRows.count(table, access.tenant(), pins);
    }
    return table.definition().lifetimes().row().isSet()
        ? statistics(table).rows()
        : storedRows(table);
  }

  TableStatistics statistics(Table table) {
    if (access.sharesWithOthers(table) || isRaw(table)) {
      return new TableStatistics(rows(table), Map.of());
    }
    try (Readers.Pin pin = pins.pinTablets(null)) {
      return access.show(samples.of(table, pin), table);
    }
  }

  private static long storedRows(Table table) {
    return table.tablets().list().stream().mapToLong(Tablet::estimateRows).sum();
  }

  private static boolean isRaw(Table table) {
    return table.definition().current().options().raw();
  }
}
