package io.bennu.api.ddl;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.RowTimestamps;
import io.bennu.api.catalog.SchemaBuilder;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.type.DataType;

/** The schema of the hidden table that holds one family's undeclared cells. */
public final class CompanionLayout {
  private CompanionLayout() {}

  /**
   * The owner's key columns, with their ids, and the qualifier as its key; then the value and its
   * type. It is worked out anew for each version of the owner, and only its name and its options may
   * differ between them.
   */
  public static TableSchema of(TableSchema owner, String family, long id) {
    SchemaBuilder schema = new SchemaBuilder(id, owner.name(), owner.options(), "");
    for (KeyPart part : owner.key()) {
      Column column = part.column();
      schema.addKeyPart(
          RowTimestamps.marks(column) ? column : column.withGenerator(null), part.descending());
    }
    int next = schema.nextColumnId();
    return schema
        .addKeyPart(new Column(next, "", "$QUALIFIER", DataType.VARBINARY, false, null), false)
        .put(new Column(next + 1, family, "$VALUE", DataType.VARBINARY, true, null))
        .put(new Column(next + 2, family, "$TYPE", DataType.VARCHAR, true, null))
        .build();
  }
}
