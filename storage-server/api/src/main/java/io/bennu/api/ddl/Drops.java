package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.catalog.TableView;
import io.bennu.api.error.SqlError;
import java.util.List;
import java.util.Optional;

/** Drops tables and objects. Their indexes go with them; views go under CASCADE, or prevent it. */
final class Drops {
  private Drops() {}

  static void table(Draft draft, Ddl.DropTable ddl) {
    if (!ddl.ifExists() || draft.before().table(ddl.table()).isPresent()) {
      table(draft, Target.ownTable(draft, ddl.table()).table(), ddl.cascade());
    }
  }

  private static void table(Draft draft, TableSchema table, boolean cascade) {
    draft.drop(table);
    dropUsers(draft, table.originId(), "table " + table.name(), cascade);
  }

  static void named(Draft draft, ObjectDdl.Drop ddl) {
    if (ddl.kind() == CatalogObject.Kind.SCHEMA) {
      schema(draft, ddl);
      return;
    }
    Optional<CatalogObject> object = draft.object(ddl.kind(), ddl.name());
    if (object.isPresent()) {
      Names.requireOwner(draft, object.get().tenant(), Names.describe(object.get()));
      object(draft, object.get(), ddl.cascade());
    } else if (!ddl.ifExists()) {
      throw Names.unknown(ddl.kind(), ddl.name());
    }
  }

  /** A schema also exists, without CREATE SCHEMA, while something is in it. */
  private static void schema(Draft draft, ObjectDdl.Drop ddl) {
    String what = "schema " + ddl.name();
    Names.requireOwner(draft, CatalogObject.GLOBAL, what);
    String name = ddl.name().name();
    List<TableSchema> tables = name.isEmpty() ? List.of() : draft.before().tablesIn(name);
    Optional<CatalogObject> schema = draft.object(CatalogObject.Kind.SCHEMA, ddl.name());
    if (schema.isEmpty()
        && tables.isEmpty()
        && draft.follow(Reference.members(name)).findAny().isEmpty()
        && !ddl.ifExists()) {
      throw Names.unknown(CatalogObject.Kind.SCHEMA, ddl.name());
    }
    for (TableSchema table : tables) {
      requireCascade(ddl.cascade(), what, "table " + table.name());
      table(draft, table, true);
    }
    draft.follow(Reference.members(name)).forEach(member -> dependent(draft, member, what, ddl.cascade()));
    schema.ifPresent(draft::remove);
  }

  static void object(Draft draft, CatalogObject object, boolean cascade) {
    if (object instanceof Index index) {
      IndexRules.remove(draft, index);
      return;
    }
    draft.remove(object);
    dropUsers(draft, object.id(), Names.describe(object), cascade);
    if (object instanceof TableView view) {
      view.columns().forEach(column -> HiddenColumns.release(draft, view, column));
    }
  }

  private static void dropUsers(Draft draft, long id, String what, boolean cascade) {
    draft.follow(Reference.users(id)).forEach(user -> dependent(draft, user, what, cascade));
    draft.follow(Reference.indexes(id)).forEach(draft::remove);
  }

  /** Drops an object because {@code what} it needs is being dropped. */
  static void dependent(Draft draft, CatalogObject object, String what, boolean cascade) {
    requireCascade(cascade, what, Names.describe(object));
    object(draft, object, true);
  }

  private static void requireCascade(boolean cascade, String what, String dependent) {
    if (!cascade) {
      throw SqlError.DEPENDENT_OBJECTS.with(
          "Cannot drop %s, because %s depends on it. Drop that first, or add CASCADE."
              .formatted(what, dependent));
    }
  }
}
