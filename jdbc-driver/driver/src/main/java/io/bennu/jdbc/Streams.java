package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.sql.SQLException;

/** Reads a stream parameter, up to its stated length and no further than a value can be long. */
final class Streams {
  /** Stands for the length of a stream that is read to its end. */
  static final long WHOLE = Long.MAX_VALUE;

  private static final int CHUNK = 8192;

  private Streams() {}

  static byte[] bytes(InputStream in, long length) throws SQLException {
    try {
      byte[] bytes = in.readNBytes(limit(length));
      checkLength(bytes.length, length);
      return bytes;
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static String text(Reader in, long length) throws SQLException {
    int limit = limit(length);
    StringBuilder text = new StringBuilder();
    char[] chunk = new char[CHUNK];
    try {
      int read = 0;
      while (read >= 0 && text.length() < limit) {
        read = in.read(chunk, 0, Math.min(CHUNK, limit - text.length()));
        text.append(chunk, 0, Math.max(read, 0));
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
    checkLength(text.length(), length);
    return text.toString();
  }

  private static int limit(long length) throws SQLException {
    Errors.requireNotNegative(length, "The stream's length");
    return (int) Math.min(length, DataType.MAX_VALUE_BYTES + 1L);
  }

  private static void checkLength(int length, long stated) throws SQLException {
    if (length > DataType.MAX_VALUE_BYTES) {
      throw Errors.of(
          SqlError.LIMIT_EXCEEDED,
          "The stream is longer than " + (DataType.MAX_VALUE_BYTES >> 20)
              + " MB, the limit of one value.");
    } else if (length < stated && stated != WHOLE) {
      throw Errors.of(
          SqlError.BAD_ARGUMENT,
          "The stream ended after %d of its stated length of %d.".formatted(length, stated));
    }
  }

  private static SQLException unreadable(IOException cause) {
    return Errors.of(SqlError.BAD_ARGUMENT, "The stream cannot be read: " + cause, cause);
  }
}
