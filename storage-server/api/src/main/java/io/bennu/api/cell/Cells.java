package io.bennu.api.cell;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.KeyPart;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableSchema;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table seen as one row for each kept version of each cell: declared, dynamic or the marker. A
 * NULL is no cell, and versions that a later NULL or delete hides are left out.
 */
public final class Cells {
  /** The qualifier of the cell, in the first family, that makes a row exist. */
  public static final String MARKER = "_0";

  public static final Column FAMILY = new Column(-10, "", "FAMILY", DataType.VARCHAR, false, null);

  /** A raw table's may be any bytes. It can be read as {@link #QUALIFIER_BYTES}. */
  public static final Column QUALIFIER =
      new Column(-11, "", "QUALIFIER", DataType.VARCHAR, false, null);

  public static final Column TIMESTAMP =
      new Column(-12, "", "TIMESTAMP", DataType.BIGINT, false, null);

  /** A raw table's bytes, or else {@link io.bennu.api.type.PhoenixBytes}. The marker's is x. */
  public static final Column VALUE = field(-13, "VALUE_BYTES", DataType.VARBINARY, false);

  /** The value as text. Bytes are read as UTF-8, or are in hexadecimal after \x if they are not. */
  public static final Column TEXT = field(-14, "VALUE", DataType.VARCHAR, false);

  /** The type that the value was written with, as DDL spells it. NULL in a raw table. */
  public static final Column TYPE = field(-15, "VALUE_TYPE", DataType.VARCHAR, true);

  public static final Column QUALIFIER_BYTES =
      field(-16, "QUALIFIER_BYTES", DataType.VARBINARY, false);

  /** How many parts the key of a table's cells has beyond the table's own. */
  public static final int KEY_PARTS = 3;

  private Cells() {}

  private static Column field(int id, String name, DataType type, boolean nullable) {
    return new Column(id, "0", name, type, nullable, null);
  }

  /**
   * What a {@link io.bennu.api.plan.Plan.Scan} of a table's cells names as its table. It has that
   * table's id and version, and none of its indexes or statistics. Its key is the table's, then the
   * family, the qualifier, and the timestamp descending. A key filter narrows the read by each of
   * those, whichever others it leaves free. Any of the columns may be renamed.
   */
  public static TableSchema of(TableSchema table) {
    List<KeyPart> key = new ArrayList<>(table.key());
    key.add(new KeyPart(FAMILY, false));
    key.add(new KeyPart(QUALIFIER, false));
    key.add(new KeyPart(TIMESTAMP, true));
    return shaped(table, key, List.of(TEXT, VALUE, TYPE, QUALIFIER_BYTES));
  }

  /** Whether {@link #of} made it. */
  public static boolean isCells(TableSchema table) {
    return table.key().get(table.key().size() - 1).column().id() == TIMESTAMP.id();
  }

  /** Whether a column of a table's cells shows the value. */
  public static boolean isValue(Column column) {
    return column.id() == VALUE.id() || column.id() == TEXT.id() || column.id() == TYPE.id();
  }

  /** The table with another key, and these columns beside it. */
  public static TableSchema shaped(TableSchema table, List<KeyPart> key, List<Column> others) {
    return new TableSchema(
        table.id(),
        table.version(),
        table.timestamp(),
        table.name(),
        Stream.concat(key.stream().map(KeyPart::column), others.stream()).toList(),
        List.copyOf(key),
        table.families(),
        table.options(),
        table.nextColumnId(),
        table.originId(),
        "",
        List.of());
  }

  /** Those that cells may lie in. Only a raw table does not always have its default family. */
  public static List<String> families(TableSchema table) {
    String usual = table.options().defaultFamily();
    return table.options().raw() || table.families().contains(usual)
        ? table.families()
        : Stream.concat(table.families().stream(), Stream.of(usual)).toList();
  }

  public static BennuException noColumn(TableName table, Column column) {
    return SqlError.UNSUPPORTED.with(
        "The cells of %s have no column %s.".formatted(table, column.name()));
  }

  public static void requireFamily(TableSchema table, String family) {
    if (!families(table).contains(family)) {
      throw SqlError.UNKNOWN_FAMILY.with(
          "Table %s has no column family '%s'. Use one of %s, or add the family first."
              .formatted(table.name(), family, families(table)));
    }
  }
}
