package io.bennu.api.ddl;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;

/** The schema of the hidden table that holds one family's undeclared cells. */
public final class CompanionLayout {
  private CompanionLayout() {}

  /**
   * The owner's key columns, with their ids, and the qualifier as its key; then the value and,
   * unless the owner is raw, its type, as {@link io.bennu.api.cell.StoredCells} has them. It is
   * worked out anew for each version of the owner, and only its name and its options may differ
   * between them.
   */
  public static TableSchema of(TableSchema owner, String family, long id) {
    SchemaBuilder schema = new SchemaBuilder(id, owner.name(), options(owner, family), "");
    for (KeyPart part : owner.key()) {
      Column column = part.column();
      schema.addKeyPart(
          RowTimestamps.marks(column) ? column : column.withGenerator(null), part.descending());
    }
    int next = schema.nextColumnId();
    schema
        .addKeyPart(new Column(next, "", "$QUALIFIER", DataType.VARBINARY, false, null), false)
        .put(new Column(next + 1, family, "$VALUE", DataType.VARBINARY, true, null));
    if (!owner.options().raw()) {
      schema.put(new Column(next + 2, family, "$TYPE", DataType.BIGINT, true, null));
    }
    return schema.build();
  }

  /** It has no salt, which would scatter a row's cells. */
  private static TableOptions options(TableSchema owner, String family) {
    TableOptions options = owner.options();
    Retention retention = options.companionRetention(family);
    if (RowTimestamps.keyIndex(owner) != RowTimestamps.NONE) {
      // A cell is as old as its row.
      retention =
          retention.withTtl(Math.min(retention.ttlMillis(), options.retention().ttlMillis()));
    }
    return new TableOptions(0, family, options.forceLog(), retention).withRaw(options.raw());
  }
}
