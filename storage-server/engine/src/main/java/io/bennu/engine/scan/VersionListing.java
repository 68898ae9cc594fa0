package io.bennu.engine.scan;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Tablets;
import io.bennu.exec.expiry.Ttl;
import java.util.Map;

/**
 * Which versions of one table's rows a scan lists: those that began by {@code last} and ended after
 * {@code first}.
 *
 * @param companions by family, those that have the dynamic columns that are read
 * @param now no earlier than any compaction that made the tablets
 * @param keptOnly whether to leave out what retention has let go. If not, {@code first} must lie
 *     past the table's horizon.
 * @param restoredAt when all of its rows came back, or -1
 * @param truncatedAt when all of its rows ended, or {@link Ttl#NEVER}
 * @param lastCommit the last one before they ended
 */
public record VersionListing(
    Definition definition,
    RowKeys rowKeys,
    Tablets tablets,
    Map<String, Companion> companions,
    long now,
    Visibility seen,
    long first,
    long last,
    boolean keptOnly,
    long restoredAt,
    long truncatedAt,
    long lastCommit) {
  /** The table of a family's dynamic cells. */
  public record Companion(Table table, Tablets tablets) {}

  /** Whether it is a dynamic column, or the write time of one. */
  public static boolean isOfDynamicCell(Column column) {
    return Column.isDynamicId(
        PseudoColumns.isWriteTime(column) ? PseudoColumns.writtenId(column) : column.id());
  }
}
