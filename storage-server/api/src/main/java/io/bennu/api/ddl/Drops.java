package io.bennu.api.ddl;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import io.bennu.api.mapping.MappedTables;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * Drops tables and objects. Indexes and CDCs go with them; views go under CASCADE, or prevent it.
 */
final class Drops {
  private Drops() {}

  static void table(Draft draft, Ddl.DropTable ddl) {
    if (!ddl.ifExists() || draft.before().table(ddl.table()).isPresent()) {
      table(draft, Target.ownTable(draft, ddl.table()).table(), ddl.cascade());
    }
  }

  static void table(Draft draft, TableSchema table, boolean cascade) {
    draft.drop(table);
    String kind = MappedTables.isForeign(table) ? "view " : "table ";
    dropUsers(draft, table.originId(), kind + table.name(), cascade);
  }

  static void named(Draft draft, ObjectDdl.Drop ddl) {
    if (ddl.kind() == CatalogObject.Kind.SCHEMA) {
      schema(draft, ddl);
      return;
    }
    // A tenant may be clearing the way for a sequence or function that is to hide a global one.
    Optional<CatalogObject> object = ddl.kind().canBeHidden() && ddl.ifExists()
        ? Names.own(draft, ddl.kind(), ddl.name())
        : draft.object(ddl.kind(), ddl.name());
    if (object.isPresent()) {
      CaptureRules.requireNone(object.get());
      Names.requireOwner(draft, object.get().tenant(), Names.describe(object.get()));
      for (AlterTable.SetDefault user : ddl.defaults()) {
        requireCascade(
            ddl.cascade(),
            Names.describe(object.get()),
            "the DEFAULT of column " + user.column().name() + " of " + user.table());
        ColumnRules.setDefault(draft, user);
      }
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
    draft
        .follow(Reference.members(name))
        .forEach(member -> dependent(draft, member, what, ddl.cascade()));
    schema.ifPresent(draft::remove);
  }

  static void object(Draft draft, CatalogObject object, boolean cascade) {
    if (object instanceof Index index) {
      IndexRules.remove(draft, index);
    } else {
      draft.remove(object);
      dropUsers(draft, object.id(), Names.describe(object), cascade);
    }
  }

  private static void dropUsers(Draft draft, long id, String what, boolean cascade) {
    Deque<Long> gone = new ArrayDeque<>(List.of(id));
    while (!gone.isEmpty()) {
      long next = gone.pop();
      draft.follow(Reference.indexes(next)).forEach(draft::remove);
      draft.follow(Reference.users(next)).forEach(user -> {
        requireCascade(cascade || user instanceof ChangeCapture, what, Names.describe(user));
        draft.remove(user);
        gone.push(user.id());
      });
    }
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
