package io.bennu.engine.catalog;

import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.engine.commit.CommitClock;
import io.bennu.exec.expiry.KeptVersions.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The retentions that a table has had, oldest first and without their TTLs. */
public final class RetentionPeriods {
  private RetentionPeriods() {}

  public static List<Period> ofFamily(Definition table, String family) {
    return of(table, options -> options.retention(family));
  }

  /** The marker and deletes are kept as long as any family asks. */
  public static List<Period> ofMarker(Definition table) {
    return of(table, TableOptions::widestRetention);
  }

  public static List<Period> of(Definition table, Function<TableOptions, Retention> ofCell) {
    List<Period> periods = new ArrayList<>(1);
    Retention held = null;
    for (Definition.Version version : table.versions()) {
      Retention next = ofCell.apply(version.schema().options()).withTtl(Retention.FOREVER);
      if (held != null && !next.equals(held)) {
        periods.add(new Period(held, version.commit() - 1, CommitClock.millisOf(version.commit())));
      }
      held = next;
    }
    periods.add(new Period(ofCell.apply(table.current().options()).withTtl(Retention.FOREVER)));
    return periods;
  }

  /** Until then, every family keeps every version. */
  public static long shortestHistoryMillis(TableSchema table) {
    return table.families().stream()
        .mapToLong(family -> table.options().retention(family).historyMillis())
        .min()
        .orElse(table.options().retention().historyMillis());
  }
}
