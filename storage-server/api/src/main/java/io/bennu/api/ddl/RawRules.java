package io.bennu.api.ddl;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.RawDdl;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import java.util.List;

/** The statements that make and widen raw tables, and what the others may not do to one. */
final class RawRules {
  private static final String KEY = "ROW_KEY";
  private static final int MAX_FAMILIES = 1_000;

  /** The longest that SQL can name. */
  private static final int MAX_NAME_LENGTH = 1_000;

  private RawRules() {}

  static void create(Draft draft, RawDdl.Create ddl) {
    if (!draft.tenant().isEmpty()) {
      throw SqlError.NOT_PERMITTED.with(
          "A tenant cannot create the table %s. Connect without a TenantId."
              .formatted(ddl.table()));
    }
    TableOptions options = ddl.options();
    if (ddl.families().isEmpty() || options.multiTenant() || options.saltBuckets() > 0) {
      throw SqlError.BAD_ARGUMENT.with(
          "Raw table %s needs at least one family, and can be neither salted nor multi-tenant."
              .formatted(ddl.table()));
    }
    if (Names.claimRelation(draft, ddl.table(), ddl.ifNotExists())) {
      draft.create(
          withFamilies(newTable(draft, ddl.table(), options), ddl.families()), List.of(), false);
    }
  }

  static SchemaBuilder newTable(Draft draft, TableName name, TableOptions options) {
    return new SchemaBuilder(draft.newId(), name, options.withRaw(true), "")
        .addKeyPart(new Column(0, "", KEY, DataType.VARBINARY, false, null), false);
  }

  static void addFamilies(Draft draft, RawDdl.AddFamilies ddl) {
    TableSchema table = Target.ownTable(draft, ddl.table()).table();
    if (!table.options().raw()) {
      throw SqlError.UNSUPPORTED.with(
          "Table %s is not raw. Give it a family by adding a column: ALTER TABLE ADD family.column."
              .formatted(table.name()));
    }
    if (!table.families().containsAll(ddl.families())) {
      draft.alter(withFamilies(new SchemaBuilder(table), ddl.families()));
    }
  }

  static TableSchema withFamilies(SchemaBuilder schema, List<String> families) {
    for (String family : families) {
      // A family comes with a column, and outlives it.
      schema.put(new Column(1, family, "", DataType.VARBINARY, true, null)).remove(1);
    }
    TableSchema table = schema.build();
    boolean unnamed = families.stream().anyMatch(String::isEmpty);
    if (unnamed
        || families.stream().anyMatch(name -> name.length() > MAX_NAME_LENGTH)
        || table.families().size() > MAX_FAMILIES) {
      throw (unnamed ? SqlError.BAD_ARGUMENT : SqlError.LIMIT_EXCEEDED)
          .with("Each family of %s needs a name of 1 to %d characters, and it can have at most %d."
              .formatted(table.name(), MAX_NAME_LENGTH, MAX_FAMILIES));
    }
    return table;
  }

  /** Refuses an edit that would give a raw table what only a table with declared columns has. */
  static CatalogEdit checked(CatalogState catalog, CatalogEdit edit) {
    ForeignRules.requireNoRevival(edit);
    edit.altered().stream()
        .filter(table -> table.columns().size() > 1 || !table.checks().isEmpty())
        .forEach(RawRules::requireNotRaw);
    for (Index index : edit.toFill()) {
      catalog.table(index.tableId()).ifPresent(RawRules::requireNotRaw);
    }
    return edit;
  }

  private static void requireNotRaw(TableSchema table) {
    if (table.options().raw()) {
      throw SqlError.UNSUPPORTED.with(
          "Table %s is raw, so it has no declared columns, constraints or indexes. Map its cells with CREATE VIEW."
              .formatted(table.name()));
    }
  }
}
