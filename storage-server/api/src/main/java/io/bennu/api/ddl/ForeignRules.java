package io.bennu.api.ddl;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.ForeignSource;
import io.bennu.api.mapping.MappedTables;
import java.util.List;

/**
 * Where a view of a {@link ForeignSource foreign} table differs from one of the database's own raw
 * tables: its raw table comes and goes with it, and has the families that the foreign one has.
 */
public final class ForeignRules {
  private ForeignRules() {}

  /** Whether the statement looks at a foreign table, and so may show more of it than before. */
  public static boolean looksOutside(CatalogState catalog, Ddl ddl) {
    TableSchema table = catalog.table(ddl.table()).orElse(null);
    if (ddl instanceof ObjectDdl.CreateMappedView) {
      return catalog.foreign() != null && (table == null || MappedTables.isForeign(table));
    }
    return ddl instanceof Ddl.AddColumns add
        && table != null
        && MappedTables.isForeign(table)
        && add.columns().stream()
            .map(column -> column.name().family())
            .map(family -> family.isEmpty() ? table.options().defaultFamily() : family)
            .anyMatch(family -> !table.families().contains(family));
  }

  /** For a name that is free. */
  static void create(Draft draft, ObjectDdl.CreateMappedView ddl, ForeignSource foreign) {
    Names.requireOwner(draft, CatalogObject.GLOBAL, "table " + ddl.name());
    String source = foreign.resolve(ddl.name());
    TableSchema raw = RawRules.withFamilies(
        RawRules.newTable(draft, ddl.name(), TableOptions.DEFAULT), foreign.families(source));
    draft.create(raw, List.of(), false);
    new MappingRules(draft, raw, source).createView(ddl);
  }

  /** Returns false if the statement is left to its usual rules. */
  static boolean apply(Draft draft, TableSchema view, Ddl ddl) {
    if (ddl instanceof ObjectDdl.Drop drop && drop.kind() == CatalogObject.Kind.VIEW) {
      Names.requireOwner(draft, CatalogObject.GLOBAL, "view " + view.name());
      Drops.table(draft, view, drop.cascade());
      return true;
    } else if (ddl instanceof Ddl.DropTable) {
      throw SqlError.NOT_WRITABLE.with(
          view.name() + " is a view. Use DROP VIEW, which leaves its HBase table as it is.");
    } else if (ddl instanceof Ddl.Truncate
        || ddl instanceof AlterTable
        || ddl instanceof IndexDdl.Create
        || ddl instanceof RawDdl.AddFamilies
        || (ddl instanceof Ddl.AddColumns add
            && (add.options() != null || !add.constraints().isEmpty()))) {
      throw MappedTables.foreignIsReadOnly(view);
    }
    String source = MappedTables.source(view);
    boolean refreshes = looksOutside(draft.before(), ddl)
        && !(ddl instanceof ObjectDdl.CreateMappedView create && !create.orReplace());
    TableSchema raw = refreshes
        ? new SchemaBuilder(view)
            .families(requireNonNull(draft.before().foreign()).families(source))
            .build()
        : view;
    if (refreshes) {
      draft.alter(raw);
    }
    return new MappingRules(draft, raw, source).apply(ddl);
  }

  /** A dropped view has no rows to bring back. */
  static void requireNoRevival(CatalogEdit edit) {
    if (edit.revival() != null && edit.altered().stream().anyMatch(MappedTables::isForeign)) {
      throw SqlError.UNSUPPORTED.with(
          "What was dropped is a view, whose HBase table was left as it was. Use CREATE VIEW again.");
    }
  }
}
