package io.bennu.api.ddl;

import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.SqlError;
import java.util.Map;
import java.util.stream.Stream;

/** What a TTL asks of a table's columns and indexes. */
final class ExpiryRules {
  private ExpiryRules() {}

  /**
   * Refuses an edit that would leave an index or a NOT NULL column resting on cells that expire on
   * their own: no commit marks that moment, so nothing could follow it.
   */
  static CatalogEdit checked(Draft draft, CatalogEdit edit) {
    Stream.concat(
            edit.created().stream().map(CatalogEdit.NewTable::schema), edit.altered().stream())
        .filter(table ->
            table.options().familyRetention().values().stream().anyMatch(Retention::hasTtl))
        .forEach(table -> {
          table.columns().forEach(column -> requireOptional(table, column));
          draft
              .follow(Reference.indexes(table.originId()), Index.class)
              .forEach(index -> requireLasting(table, index));
        });
    for (CatalogObject object : edit.stored()) {
      if (object instanceof Index index) {
        requireLasting(draft.table(index.tableId()), index);
      }
    }
    return edit;
  }

  private static boolean expires(TableSchema table, Column column) {
    return table.options().retention(column.family()).hasTtl();
  }

  private static void requireOptional(TableSchema table, Column column) {
    if (expires(table, column) && !column.nullable() && column.defaultValue() == null) {
      throw SqlError.UNSUPPORTED.with(
          "Column %s of %s cannot be NOT NULL, as its family %s has a TTL of its own. Give the column a DEFAULT, or set the TTL for the whole table."
              .formatted(column.name(), table.name(), column.family()));
    }
  }

  private static void requireLasting(TableSchema table, Index index) {
    Stream.concat(index.expressions().stream(), Stream.ofNullable(index.filter()))
        .flatMap(expression -> expression.columnIds().stream())
        .flatMap(id -> table.column(id).stream())
        .filter(column -> expires(table, column))
        .findFirst()
        .ifPresent(column -> {
          throw SqlError.UNSUPPORTED.with(
              "Index %s cannot read the family %s of %s while that has a TTL of its own. Set the TTL for the whole table, or do without the index."
                  .formatted(index.name(), column.family(), table.name()));
        });
  }

  /** Has a table's indexes follow a change of its TTL. */
  static void followTtl(Draft draft, TableSchema table, Retention next) {
    Retention old = table.options().retention();
    if (old.ttlMillis() == next.ttlMillis()) {
      return;
    }
    for (Index index : draft.follow(Reference.indexes(table.originId()), Index.class)) {
      TableOptions options =
          index.storage().options().withRetention(IndexLayout.retention(next), Map.of());
      if (old.hasTtl() || index.state() == Index.State.DISABLED) {
        IndexRules.alterStorage(draft, index, storage -> storage.options(options));
      } else {
        // Only under a TTL do entries carry the time of their row's last write.
        TableSchema storage =
            new SchemaBuilder(index.storage()).options(options).build();
        IndexRules.renew(draft, index.with(storage, index.state()), index.state());
      }
    }
  }
}
