package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import java.sql.SQLException;

/** What a Clob and a Blob share. Each is a copy in memory, so changing one changes no row. */
abstract class Lob {
  private boolean freed;

  /** In characters or bytes. */
  abstract int size();

  /** The offset of a position that counts from 1, and may be just past the end. */
  static int start(long position, int size) throws SQLException {
    if (position < 1 || position > size + 1L) {
      throw Errors.of(
          SqlError.BAD_ARGUMENT,
          "There is no position %d. It must be from 1 to %d.".formatted(position, size + 1L));
    }
    return (int) position - 1;
  }

  /** Where up to {@code length} items from an offset end. */
  static int end(int start, long length, int size) throws SQLException {
    Errors.requireNotNegative(length, "The length");
    return start + (int) Math.min(length, size - start);
  }

  /** The offset at which to write so many items. */
  final int startOfWrite(long position, int count) throws SQLException {
    int start = start(position, (int) length());
    if ((long) start + count > DataType.MAX_VALUE_BYTES) {
      throw Errors.of(SqlError.LIMIT_EXCEEDED, "A value cannot be longer than 64 MB.");
    }
    return start;
  }

  static void checkPart(int offset, int count, int size) throws SQLException {
    if (offset < 0 || count < 0 || count > size - offset) {
      throw Errors.of(
          SqlError.BAD_ARGUMENT,
          "A value of length %d has no part of %d from offset %d.".formatted(size, count, offset));
    }
  }

  public final long length() throws SQLException {
    if (freed) {
      throw Errors.of(SqlError.BAD_ARGUMENT, "The value has been freed.");
    }
    return size();
  }

  public final void free() {
    freed = true;
  }
}
