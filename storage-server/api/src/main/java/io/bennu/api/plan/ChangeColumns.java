package io.bennu.api.plan;

import io.bennu.api.catalog.Column;
import io.bennu.api.type.DataType;
import java.util.List;

/**
 * The columns of a scan of a table's changes. None is one of the table's own, so nothing that holds
 * for its key or its values is assumed of them.
 */
public final class ChangeColumns {
  /** Not a family that SQL can name. */
  private static final String NO_FAMILY = "\0";

  /** An image's id is its column's, with the image's number above these bits. */
  private static final int ID_BITS = 28;

  /** Ascends from row to row. A scan that starts at it gives the rows after this one. */
  public static final Column POSITION = fixed(-50, "_POSITION", DataType.BIGINT);

  /** The name of an {@link Operation}. */
  public static final Column OPERATION = fixed(-51, "_OPERATION", DataType.VARCHAR);

  /** As the clock of the start's zone read. */
  public static final Column COMMIT_TIME = fixed(-52, "_COMMIT_TIME", DataType.DATE);

  /** The same for the changes of one commit, in every table. */
  public static final Column COMMIT = fixed(-53, "_COMMIT", DataType.BIGINT);

  /** Those that tell of the change itself. */
  public static final List<Column> FIXED = List.of(POSITION, OPERATION, COMMIT_TIME, COMMIT);

  /** What a commit did to a row. */
  public enum Operation {
    INSERT,
    UPDATE,
    DELETE,
    /** Of all rows. Every image is NULL. */
    TRUNCATE
  }

  /** What a change tells of one of the table's columns. */
  public enum Image {
    /** NULL if there was no row. */
    BEFORE(1, "OLD_"),
    /** NULL if there is no row, except in a key column. */
    AFTER(2, "NEW_"),
    /** A BOOLEAN: whether the value after the commit is one that it wrote. */
    WRITTEN(3, "WROTE_");

    private final int number;
    private final String prefix;

    Image(int number, String prefix) {
      this.number = number;
      this.prefix = prefix;
    }

    public Column of(Column column) {
      return new Column(
          (number << ID_BITS) | column.id(),
          column.isKey() ? NO_FAMILY : column.family(),
          this == AFTER && column.isKey() ? column.name() : prefix + column.name(),
          this == WRITTEN ? DataType.BOOLEAN : column.type(),
          true,
          null);
    }
  }

  private ChangeColumns() {}

  private static Column fixed(int id, String name, DataType type) {
    return new Column(id, NO_FAMILY, name, type, false, null);
  }

  public static boolean isImage(Column column) {
    return column.id() >= 1 << ID_BITS;
  }

  /** One of the table's own columns counts as its value after the change. */
  public static Image imageOf(Column column) {
    int number = column.id() >>> ID_BITS;
    return number == Image.BEFORE.number
        ? Image.BEFORE
        : number == Image.WRITTEN.number ? Image.WRITTEN : Image.AFTER;
  }

  /** The id of the table's column that an image shows. */
  public static int shownId(Column image) {
    return image.id() & ((1 << ID_BITS) - 1);
  }
}
