package io.bennu.cluster.row;

/**
 * The cells of what one transaction did to one row. Each has the qualifier {@code _0}, and the
 * transaction's id for its timestamp. Numbers are LEB128 unless a size is given.
 *
 * <pre>
 * marker   in the first family: the commit number (8), or 0 while it is tentative; then changes
 * change   ordinal, flags (1), [timestamp (8)], the number of columns, and each by ascending id
 * ordinal  how many changes the transaction made to the table before it
 * flags    1: a delete; 2: an erase; 4: has a timestamp, and is otherwise dated by its commit;
 *          8, in the first change: it was stored over another, which an older file may have
 * column   id, then 0 for NULL; or 1 and a family's number; or 2 + the length, and the value
 * others   in each family that has values of it: (ordinal, id, length, value), in that order
 * </pre>
 *
 * The marker alone says which versions and values exist. So families can be compacted apart, and a
 * value that no marker names is only waste.
 */
public final class CellFormat {
  public static final long TENTATIVE = 0;

  static final int DELETE = 1;
  static final int ERASE = 2;
  static final int DATED = 4;
  static final int COPY = 8;

  static final int NULL = 0;
  static final int ELSEWHERE = 1;
  static final int INLINE = 2;

  /** HBase stores a row's length in 15 bits, and a region's name holds a row and more. */
  public static final int MAX_KEY_BYTES = 32_000;

  private static final byte[] QUALIFIER = {'_', '0'};

  private CellFormat() {}

  /** To read only. */
  public static byte[] qualifier() {
    return QUALIFIER;
  }
}
