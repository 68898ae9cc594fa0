package io.bennu.engine;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.engine.block.Stamp;
import io.bennu.engine.catalog.Catalog;
import io.bennu.engine.compaction.Depth;
import java.util.function.Consumer;

/** What each DDL statement does to an engine. */
final class DdlActions implements Ddl.Visitor<Runnable> {
  private final Engine engine;
  private final Catalog catalog;
  private final long timestamp;

  DdlActions(Engine engine, long timestamp) {
    this.engine = engine;
    this.catalog = engine.parts().catalog();
    this.timestamp = timestamp;
  }

  private Runnable asCommit(Consumer<Stamp> change) {
    return () -> engine.parts().timeline().commitUnlogged(timestamp, change);
  }

  @Override
  public Runnable createTable(Ddl.CreateTable ddl) {
    return asCommit(stamp -> catalog.create(ddl, stamp));
  }

  @Override
  public Runnable addColumns(Ddl.AddColumns ddl) {
    return asCommit(stamp -> catalog.alter(
        ddl.table(),
        schema -> SchemaRules.addColumns(schema, ddl, stamp.timestamp()),
        stamp.commit()));
  }

  @Override
  public Runnable dropColumns(Ddl.DropColumns ddl) {
    return asCommit(stamp -> catalog.alter(
        ddl.table(),
        schema -> SchemaRules.dropColumns(schema, ddl, stamp.timestamp()),
        stamp.commit()));
  }

  @Override
  public Runnable dropTable(Ddl.DropTable ddl) {
    return asCommit(stamp -> catalog.drop(ddl, stamp));
  }

  @Override
  public Runnable compact(Ddl.Compact ddl) {
    return () -> {
      engine.compactor().compact(catalog.require(ddl.table()), Depth.MAJOR);

      engine.parts().entries().reclaim();
    };
  }

  @Override
  public Runnable updateStatistics(Ddl.UpdateStatistics ddl) {
    return () -> engine.compactor().compact(catalog.require(ddl.table()), Depth.MERGE);
  }
}
