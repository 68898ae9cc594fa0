package io.bennu.api.catalog;

import static java.util.Objects.requireNonNull;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.TypeKind;
import io.bennu.api.type.Values;
import io.bennu.api.vector.Vector;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * The rules of a ROW_TIMESTAMP key part. Its value, read by a {@link KeyClock}, dates every version
 * of the row, a delete too, so commit order alone decides between them.
 */
public final class RowTimestamps {
  /** The place of the part in a key that has none. */
  public static final int NONE = -1;

  private RowTimestamps() {}

  public static boolean marks(Column column) {
    return column.generator() instanceof Generator.RowTimestamp;
  }

  /** Its place in the table's key, or {@link #NONE}. */
  public static int keyIndex(TableSchema table) {
    for (int i = 0; i < table.key().size(); i++) {
      if (marks(table.key().get(i).column())) {
        return i;
      }
    }
    return NONE;
  }

  /** The zone of a marked column's dates. */
  public static ZoneId zone(Column column) {
    return ZoneId.of(((Generator.RowTimestamp) requireNonNull(column.generator())).zone());
  }

  /** The column of a part that CREATE TABLE marks, unless it cannot be one. */
  static Column declare(Ddl.CreateTable ddl, Column column, String zone) {
    String name = ddl.table() + "." + column.name();
    TypeKind kind = column.type().kind();
    if (kind != TypeKind.BIGINT
        && kind != TypeKind.UNSIGNED_LONG
        && column.type().category() != TypeKind.Category.TEMPORAL) {
      throw SqlError.INVALID_SQL.with(
          "The ROW_TIMESTAMP column %s is %s. Make it a DATE, TIME, TIMESTAMP, BIGINT or UNSIGNED_LONG."
              .formatted(name, column.type()));
    } else if (ddl.key().stream().filter(Ddl.KeyDefinition::rowTimestamp).count() > 1) {
      throw SqlError.INVALID_SQL.with(
          "The key of %s has more than one ROW_TIMESTAMP. Keep one.".formatted(ddl.table()));
    } else if (column.defaultValue() != null || column.generator() != null) {
      throw defaultRefused(ddl.table(), column);
    } else if (ddl.options().multiTenant() && ddl.key().get(0).rowTimestamp()) {
      throw SqlError.INVALID_SQL.with(
          name + " is the tenant column, so it cannot be the ROW_TIMESTAMP. Mark a later part.");
    } else if (!zone.isEmpty() && column.type().category() != TypeKind.Category.TEMPORAL) {
      throw SqlError.INVALID_SQL.with(
          name + " holds epoch milliseconds, which have no zone. Leave AT TIME ZONE out.");
    }
    return column.withGenerator(new Generator.RowTimestamp(zoneId(name, zone)));
  }

  private static String zoneId(String column, String given) {
    try {
      ZoneId zone = given.isEmpty() ? ZoneOffset.UTC : ZoneId.of(given);
      return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
    } catch (DateTimeException e) {
      throw SqlError.INVALID_SQL.with(
          "The time zone '%s' of %s is unknown. Give one like 'UTC', 'Europe/Paris' or '+05:30'."
              .formatted(given, column));
    }
  }

  public static BennuException defaultRefused(TableName table, Column column) {
    return SqlError.INVALID_SQL.with(
        "The ROW_TIMESTAMP column %s.%s cannot have a DEFAULT or be an identity: left out, it takes the time of the write."
            .formatted(table, column.name()));
  }

  /** Refuses a table that has such a part and takes no chosen timestamps. */
  public static void requireAllowed(TableSchema table) {
    if (table.options().transactional() && keyIndex(table) != NONE) {
      throw SqlError.INVALID_SQL.with(
          "Table %s cannot both be TRANSACTIONAL and have a ROW_TIMESTAMP. Leave the option out: every table has transactions."
              .formatted(table.name()));
    }
  }

  /** Refuses the values of an upsert if one is before 1970, both as it reads and in its zone. */
  static void check(TableName table, Column column, Vector values, int count) {
    for (int row = 0; row < count; row++) {
      long key = KeyClock.key(values, row);
      if (key < 0 && KeyClock.of(column).millis(key) < 0) {
        throw SqlError.OUT_OF_RANGE.with(
            "%s is out of range for the ROW_TIMESTAMP column %s.%s. Give it a value that is not negative, nor before 1970."
                .formatted(Values.toSql(values.box(column.type(), row)), table, column.name()));
      }
    }
  }
}
