package io.bennu.api.ddl;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.Retention;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;
import java.util.Map;

/** The schema of the hidden table that holds one family's undeclared cells. */
public final class CompanionLayout {
  private CompanionLayout() {}

  /**
   * The owner's key columns, with their ids, and the qualifier as its key; then the value and its
   * type, as {@link io.bennu.api.cell.StoredCells} has them. A raw cell has no type, and in its
   * place the time of its first commit, if it had to be written again. The schema is worked out
   * anew for each version of the owner, and only its name and its options may differ between them.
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
    String last = owner.options().raw() ? "$COMMITTED" : "$TYPE";
    schema.put(new Column(next + 2, family, last, DataType.BIGINT, true, null));
    return schema.build();
  }

  /** It has no salt, which would scatter a row's cells. */
  private static TableOptions options(TableSchema owner, String family) {
    TableOptions options = owner.options();
    Retention retention = options.companionRetention(family);
    TableOptions own =
        new TableOptions(0, family, options.forceLog(), retention).withRaw(options.raw());
    // Where the key dates a row, a cell is as old as its row, and either TTL can end it.
    return RowTimestamps.keyIndex(owner) == RowTimestamps.NONE
        ? own
        : own.withRetention(
            retention.withTtl(options.retention().ttlMillis()), Map.of(family, retention));
  }
}
