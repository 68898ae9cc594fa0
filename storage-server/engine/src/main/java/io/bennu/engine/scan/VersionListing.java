package io.bennu.engine.scan;

import io.bennu.api.catalog.Column;
import io.bennu.api.plan.PseudoColumns;
import io.bennu.engine.block.Visibility;
import io.bennu.engine.catalog.Definition;
import io.bennu.engine.catalog.Life;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.tablet.RowKeys;
import io.bennu.engine.tablet.Tablets;
import java.util.Collection;
import java.util.Map;

/**
 * Which versions of one table's rows a scan lists: those that began by {@code last} and ended after
 * {@code first}.
 *
 * @param life the span of time whose states are listed, whenever they were committed
 * @param companions by family, those that have the dynamic columns that are read
 * @param dynamicRules for each family of those columns, the definition that its companion has or
 *     would have, so that the first write of such a cell changes no other row's listing
 * @param now no earlier than any compaction that made the tablets
 * @param keptOnly whether to leave out what retention has let go. If not, {@code first} must lie
 *     past the table's horizon.
 */
public record VersionListing(
    Life life,
    Definition definition,
    RowKeys rowKeys,
    Tablets tablets,
    Map<String, Companion> companions,
    Collection<Definition> dynamicRules,
    long now,
    Visibility seen,
    long first,
    long last,
    boolean keptOnly) {
  /** The table of a family's dynamic cells. */
  public record Companion(Table table, Tablets tablets) {}

  /** Whether it is a dynamic column, or the write time of one. */
  public static boolean isOfDynamicCell(Column column) {
    return Column.isDynamicId(
        PseudoColumns.isWriteTime(column) ? PseudoColumns.writtenId(column) : column.id());
  }
}
