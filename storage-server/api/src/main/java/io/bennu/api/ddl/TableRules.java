package io.bennu.api.ddl;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.SchemaRules;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import java.util.List;

/** The statements that are about a table as a whole. */
final class TableRules {
  private TableRules() {}

  static void create(Draft draft, Ddl.CreateTable ddl) {
    if (!draft.tenant().isEmpty()) {
      throw SqlError.NOT_PERMITTED.with(
          "A tenant cannot create the table %s. Create a view, or connect without a TenantId."
              .formatted(ddl.table()));
    }
    if (Names.claimRelation(draft, ddl.table(), ddl.ifNotExists())) {
      TableSchema schema = SchemaRules.create(ddl, draft::newId);
      draft.create(schema, ddl.splitPoints(), false);
      ConstraintRules.add(draft, schema.originId(), ddl.constraints());
    }
  }

  static void truncate(Draft draft, Ddl.Truncate ddl) {
    TableSchema old = Target.ownTable(draft, ddl.table()).table();
    SchemaBuilder empty = new SchemaBuilder(old).id(draft.newId()).version(old.version() + 1);
    for (Column column : old.columns()) {
      if (ddl.restartIdentity() && column.generator() instanceof Generator.Identity identity) {
        empty.put(column.withGenerator(
            new Generator.Identity(draft.newId(), identity.options(), identity.always())));
      }
    }
    draft.drop(old);
    draft.create(empty.build(), List.of(), ddl.keepSplits());
    for (Index index : draft.follow(Reference.indexes(old.originId()), Index.class)) {
      IndexRules.renew(draft, index, index.state());
    }
  }

  static void rename(Draft draft, AlterTable.Rename ddl) {
    if (draft.object(CatalogObject.Kind.VIEW, ddl.table()).isPresent()) {
      ViewRules.rename(draft, ddl);
      return;
    }
    TableSchema table = Target.ownTable(draft, ddl.table()).table();
    Names.claimRelation(draft, ddl.newName(), false);
    ViewRules.requireUnnamed(draft, Reference.users(table.originId()), "table " + table.name());
    draft.alter(new SchemaBuilder(table).name(ddl.newName()).build());
    if (ddl.newName().schema().equals(table.name().schema())) {
      return;
    }
    for (Index index : draft.follow(Reference.indexes(table.originId()), Index.class)) {
      if (index.viewId() == Index.NO_VIEW) {
        TableName name = new TableName(ddl.newName().schema(), index.name().name());
        IndexRules.claimName(draft, ddl.newName(), name, false);
        IndexRules.alterStorage(draft, index, storage -> storage.name(name));
      }
    }
  }

  static void setOptions(Draft draft, AlterTable.SetOptions ddl) {
    TableSchema table = Target.ownTable(draft, ddl.table()).table();
    if (table.version() != ddl.tableVersion()) {
      throw SchemaRules.staleObject();
    }
    TableOptions old = table.options();
    TableOptions next = ddl.options();
    requireSame(table, "SALT_BUCKETS", old.saltBuckets(), next.saltBuckets());
    requireSame(table, "DEFAULT_COLUMN_FAMILY", old.defaultFamily(), next.defaultFamily());
    requireSame(table, "MULTI_TENANT", old.multiTenant(), next.multiTenant());
    ExpiryRules.followTtl(draft, table, next.retention());
    draft.alter(new SchemaBuilder(table).options(next).build());
  }

  private static void requireSame(TableSchema table, String option, Object old, Object next) {
    if (!old.equals(next)) {
      throw SqlError.UNSUPPORTED.with(
          "The %s of %s cannot change. Create another table and copy the rows with UPSERT SELECT."
              .formatted(option, table.name()));
    }
  }
}
