package io.bennu.cluster.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bennu.cluster.base.Region;
import io.bennu.cluster.front.Front;
import io.bennu.cluster.row.Layout;
import io.bennu.engine.catalog.Table;
import io.bennu.engine.shared.Needs;
import java.util.function.Supplier;

/** Refuses reads that a compaction has overtaken. Any thread may call it. */
public final class RegionHorizons {
  private final Supplier<Front> front;

  /**
   * Of each open region. Its compactions on other servers ended before it was first looked up, and
   * those on this one raise the horizons through this server's own front.
   */
  private final Cache<Region, Table> tables =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  public RegionHorizons(Supplier<Front> front) {
    this.front = front;
  }

  /** Call it after reading the cells, since a horizon is raised before any go. */
  public void require(Region region, long snapshot, Needs needs) {
    Table table = tables.getIfPresent(region);
    if (table == null) {
      Front own = front.get();
      own.catchUp();
      long id = Layout.idOf(region.table());
      if (own.catalog().mayBeUnlisted(id)) {
        return;
      }
      table = own.catalog().get(id);
      tables.put(region, table);
    }
    table.tablets().horizons().require(table, snapshot, needs);
  }
}
