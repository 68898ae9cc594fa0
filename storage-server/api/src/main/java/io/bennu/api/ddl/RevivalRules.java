package io.bennu.api.ddl;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Flashback;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Brings back a dropped or truncated table, under its old id. The store must see to it that its
 * rows are still there, and that a table which it replaces has none.
 */
final class RevivalRules {
  private RevivalRules() {}

  static void revive(Draft draft, Flashback.ToBeforeDrop ddl) {
    Names.requireOwner(draft, CatalogObject.GLOBAL, "table " + ddl.table());
    DroppedTable dropped = draft
        .before()
        .lastDropped(ddl.table())
        .orElseThrow(() -> SqlError.UNKNOWN_TABLE.with(
            "No table %s has been dropped or truncated, so there is none to bring back. Check its name."
                .formatted(ddl.table())));
    TableSchema holder = draft.before().table(ddl.table()).orElse(null);
    if (ddl.newName() == null
        && holder != null
        && holder.originId() == dropped.schema().originId()) {
      inPlaceOf(draft, holder, dropped.schema());
      return;
    }
    TableName name = requireNonNullElse(ddl.newName(), ddl.table());
    if (!Names.claimRelation(draft, name, true)) {
      throw SqlError.TABLE_EXISTS.with(
          "Cannot bring back %s as %s: that name is taken. Give it a free one with RENAME TO."
              .formatted(ddl.table(), name));
    } else if (dropped.lastOfOrigin()) {
      asItWas(draft, dropped, name);
    } else {
      besideSuccessor(draft, dropped, name);
    }
  }

  /** The old rows come under today's definition, as if it had been altered and never truncated. */
  private static void inPlaceOf(Draft draft, TableSchema empty, TableSchema old) {
    SchemaBuilder schema = new SchemaBuilder(empty).id(old.id()).version(old.version());
    for (Column column : old.columns()) {
      if (column.generator() instanceof Generator.Identity) {
        empty
            .column(column.id())
            .ifPresent(now -> schema.put(now.withGenerator(column.generator())));
      }
    }
    draft.drop(empty);
    draft.revive(schema.build(), old.originId(), Map.of());
    draft.validate(old.originId());
    for (Index index : draft.follow(Reference.indexes(old.originId()), Index.class)) {
      IndexRules.renew(draft, index, index.state());
    }
  }

  private static void asItWas(Draft draft, DroppedTable dropped, TableName name) {
    TableSchema schema = new SchemaBuilder(dropped.schema()).name(name).build();
    draft.revive(schema, schema.originId(), Map.of());
    dropped.belongings().claims().forEach(draft::put);
    new RevivedObjects(draft, schema, dropped.belongings().objects()).put();
  }

  /**
   * The views stay with the table that TRUNCATE made, and so may the identity counters. This one
   * becomes an origin of its own.
   */
  private static void besideSuccessor(Draft draft, DroppedTable dropped, TableName name) {
    TableSchema old = dropped.schema();
    SchemaBuilder next = new SchemaBuilder(old).name(name).originId(draft.newId());
    Map<Long, Long> copiedCounters = new HashMap<>();
    for (Column column : old.columns()) {
      if (column.generator() instanceof Generator.Identity identity) {
        long id = draft.newId();
        copiedCounters.put(id, identity.sequenceId());
        next.put(column.withGenerator(
            new Generator.Identity(id, identity.options(), identity.always())));
      } else if (column.hidden() && !column.isKey()) {
        next.remove(column.id());
      }
    }
    TableSchema schema = next.build();
    draft.revive(schema, old.originId(), copiedCounters);
    List<CatalogObject> indexes = dropped.belongings().objects().stream()
        .filter(object -> object instanceof Index index && index.viewId() == Index.NO_VIEW)
        .toList();
    new RevivedObjects(draft, schema, indexes).put();
  }
}
