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
          .mapToLong(this::storedRows)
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
    return access.sharesWithOthers(table) || isRaw(table)
        ? new TableStatistics(rows(table), Map.of())
        : access.show(sampled(table), table);
  }

  private TableStatistics sampled(Table table) {
    try (Readers.Pin pin = pins.pinTablets(null)) {
      return samples.of(table, pin);
    }
  }

  private long storedRows(Table table) {
    return table.tablets().shared() != null
        ? sampled(table).rows()
        : table.tablets().list().stream().mapToLong(Tablet::estimateRows).sum();
  }

  private static boolean isRaw(Table table) {
    return table.definition().current().options().raw();
  }
}
