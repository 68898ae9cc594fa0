package io.bennu.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.bennu.api.io.ByteWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.Blob;
import java.sql.SQLException;
import java.util.Arrays;

/** Bytes as a Blob. */
final class BennuBlob extends Lob implements Blob {
  private final ByteWriter bytes;

  BennuBlob(byte[] value) {
    bytes = new ByteWriter(value.length);
    bytes.put(value, 0, value.length);
  }

  @Override
  int size() {
    return bytes.size();
  }

  @Override
  public byte[] getBytes(long position, int length) throws SQLException {
    int start = start(position, (int) length());
    return Arrays.copyOfRange(bytes.array(), start, end(start, length, size()));
  }

  @Override
  public InputStream getBinaryStream() throws SQLException {
    return getBinaryStream(1, size());
  }

  @Override
  public InputStream getBinaryStream(long position, long length) throws SQLException {
    return new ByteArrayInputStream(getBytes(position, end(0, length, size())));
  }

  @Override
  public long position(byte[] sought, long position) throws SQLException {
    // One character for each byte.
    return new BennuClob(new String(getBytes(1, size()), ISO_8859_1))
        .position(new String(Errors.required(sought, "The pattern"), ISO_8859_1), position);
  }

  @Override
  public long position(Blob sought, long position) throws SQLException {
    return position(JavaValues.bytes(Errors.required(sought, "The pattern")), position);
  }

  @Override
  public int setBytes(long position, byte[] part) throws SQLException {
    return setBytes(position, part, 0, Errors.required(part, "The array").length);
  }

  @Override
  public int setBytes(long position, byte[] part, int offset, int count) throws SQLException {
    checkPart(offset, count, Errors.required(part, "The array").length);
    int start = startOfWrite(position, count);
    bytes.reserve(Math.max(0, start + count - size()));
    System.arraycopy(part, offset, bytes.array(), start, count);
    return count;
  }

  @Override
  public OutputStream setBinaryStream(long position) throws SQLException {
    startOfWrite(position, 0);
    return new OutputStream() {
      private long next = position;

      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] part, int offset, int count) throws IOException {
        try {
          next += setBytes(next, part, offset, count);
        } catch (SQLException e) {
          throw new IOException(e.getMessage(), e);
        }
      }
    };
  }

  @Override
  public void truncate(long length) throws SQLException {
    bytes.truncate(end(0, length, (int) length()));
  }
}
