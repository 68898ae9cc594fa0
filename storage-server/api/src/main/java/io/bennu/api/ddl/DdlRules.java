package io.bennu.api.ddl;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Flashback;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.MappedTables;
import java.util.Map;
import java.util.function.BiConsumer;

/** Sends each statement to its rules. */
public final class DdlRules {
  private static final Map<Class<?>, BiConsumer<Draft, Ddl>> RULES = Map.ofEntries(
      rule(Ddl.CreateTable.class, TableRules::create),
      rule(Ddl.DraftTable.class, (draft, ddl) -> TableRules.create(draft, ddl.create())),
      rule(Ddl.DropTable.class, Drops::table),
      rule(Ddl.Truncate.class, TableRules::truncate),
      rule(Flashback.ToBeforeDrop.class, RevivalRules::revive),
      rule(Ddl.AddColumns.class, ColumnRules::add),
      rule(Ddl.DropColumns.class, ColumnDrops::drop),
      rule(AlterTable.Rename.class, TableRules::rename),
      rule(AlterTable.SetOptions.class, TableRules::setOptions),
      rule(AlterTable.RenameColumn.class, ColumnRename::rename),
      rule(AlterTable.SetNotNull.class, ColumnRules::setNotNull),
      rule(AlterTable.SetDefault.class, ColumnRules::setDefault),
      rule(AlterTable.DropConstraint.class, ConstraintRules::drop),
      rule(RawDdl.Create.class, RawRules::create),
      rule(RawDdl.AddFamilies.class, RawRules::addFamilies),
      rule(IndexDdl.Create.class, IndexRules::create),
      rule(IndexDdl.Alter.class, IndexRules::alter),
      rule(IndexDdl.Drop.class, IndexRules::drop),
      rule(ObjectDdl.CreateSchema.class, ObjectRules::createSchema),
      rule(ObjectDdl.CreateSequence.class, ObjectRules::createSequence),
      rule(ObjectDdl.RestartSequence.class, ObjectRules::restartSequence),
      rule(ObjectDdl.CreateFunction.class, ObjectRules::createFunction),
      rule(ObjectDdl.CreateTableView.class, ViewRules::createTableView),
      rule(ObjectDdl.CreateMappedView.class, MappingRules::createWithoutRawTable),
      rule(ObjectDdl.CreateQueryView.class, ViewRules::createQueryView),
      rule(ObjectDdl.CreateCapture.class, CaptureRules::create),
      rule(ObjectDdl.DropCapture.class, CaptureRules::drop),
      rule(ObjectDdl.Drop.class, Drops::named));

  private DdlRules() {}

  private static <D extends Ddl> Map.Entry<Class<?>, BiConsumer<Draft, Ddl>> rule(
      Class<D> type, BiConsumer<Draft, D> rule) {
    return Map.entry(type, (draft, ddl) -> rule.accept(draft, type.cast(ddl)));
  }

  /** Whether the statement changes the catalog. The others maintain a table. */
  public static boolean edits(Class<?> statement) {
    return RULES.containsKey(statement);
  }

  /**
   * What a statement that {@link #edits} would change.
   *
   * @param lastId new objects take the ids after this one, the same ones each time
   */
  public static CatalogEdit edit(CatalogState catalog, String tenant, long lastId, Ddl ddl) {
    Draft draft = new Draft(catalog, tenant, lastId);
    if (!MappingRules.apply(draft, ddl)) {
      requireNonNull(RULES.get(ddl.getClass())).accept(draft, ddl);
    }
    HiddenColumns.dropUnused(draft);
    return RawRules.checked(catalog, ExpiryRules.checked(draft, draft.finish()));
  }

  /** The table whose rows a FLASHBACK restores. A tenant may restore only rows of its own. */
  public static TableSchema restored(CatalogState catalog, String tenant, Flashback.ToTime ddl) {
    if (catalog.objects().find(tenant, CatalogObject.Kind.VIEW, ddl.table()).isPresent()) {
      throw SqlError.NOT_WRITABLE.with(ddl.table() + " is a view. FLASHBACK takes its table.");
    }
    TableSchema table =
        catalog.table(ddl.table()).orElseThrow(() -> SchemaRules.unknownTable(ddl.table()));
    if (MappedTables.isForeign(table)) {
      throw MappedTables.foreignIsReadOnly(table);
    } else if (table.options().raw()) {
      throw SqlError.UNSUPPORTED.with(
          "%s is a raw table, whose timestamps need not be times, so it cannot go back to one. Delete the newer versions through the cell API."
              .formatted(table.name()));
    } else if (!tenant.isEmpty() && !table.options().multiTenant()) {
      throw SqlError.NOT_PERMITTED.with(
          "A tenant cannot flash back %s, whose rows every tenant shares. Connect without a TenantId."
              .formatted(table.name()));
    }
    return table;
  }

  /** The table that a statement which maintains one is about. A tenant may not compact it. */
  public static TableName maintained(CatalogState catalog, String tenant, Ddl ddl) {
    Draft draft = new Draft(catalog, tenant, 0);
    Target target = ddl instanceof Ddl.Compact
        ? Target.ownTable(draft, ddl.table())
        : Target.named(draft, ddl.table());
    if (ddl instanceof Ddl.Compact && MappedTables.isForeign(target.table())) {
      throw MappedTables.foreignIsReadOnly(target.table());
    }
    return target.table().name();
  }

  /** Whether the tenant could make an object of this name. A table's name is judged as a view's. */
  public static boolean isFree(
      CatalogState catalog, String tenant, CatalogObject.Kind kind, TableName name) {
    Draft draft = new Draft(catalog, tenant, 0);
    return (kind == CatalogObject.Kind.VIEW || kind == CatalogObject.Kind.INDEX)
        ? Names.claimRelation(draft, name, true)
        : Names.claim(draft, kind, name, true);
  }
}
