package io.bennu.engine.cell;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.TableOptions;
import io.bennu.engine.block.Version;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.RetentionPeriods;
import io.bennu.exec.expiry.KeptVersions;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The rule of retention for one kind of cell in one table. One thread at a time. */
final class Retentions {
  final KeptVersions kept;
  private final @Nullable Column firstCommitted;

  Retentions(Definition table, Function<TableOptions, Retention> ofCell, LongSupplier now) {
    this.kept = new KeptVersions(RetentionPeriods.of(table, ofCell), now);
    this.firstCommitted = Companion.firstCommitted(table);
  }

  /** When a version counts as committed. One that an erase put again keeps its first time. */
  long timeOf(Version version) {
    return firstCommitted != null && version.sets(firstCommitted.id())
        ? version.longValue(firstCommitted.id())
        : version.time();
  }
}
