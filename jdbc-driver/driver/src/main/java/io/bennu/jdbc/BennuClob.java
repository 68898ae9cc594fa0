package io.bennu.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.Writer;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.SQLException;

/** Text as a Clob. */
final class BennuClob extends Lob implements NClob {
  private final StringBuilder text;

  BennuClob(String text) {
    this.text = new StringBuilder(text);
  }

  @Override
  int size() {
    return text.length();
  }

  @Override
  public String getSubString(long position, int length) throws SQLException {
    int start = start(position, (int) length());
    return text.substring(start, end(start, length, size()));
  }

  @Override
  public Reader getCharacterStream() throws SQLException {
    return getCharacterStream(1, size());
  }

  @Override
  public Reader getCharacterStream(long position, long length) throws SQLException {
    return new StringReader(getSubString(position, end(0, length, size())));
  }

  @Override
  public InputStream getAsciiStream() throws SQLException {
    return new ByteArrayInputStream(getSubString(1, size()).getBytes(US_ASCII));
  }

  @Override
  public long position(String sought, long position) throws SQLException {
    int at = text.indexOf(Errors.required(sought, "The text"), start(position, (int) length()));
    return at < 0 ? -1 : at + 1;
  }

  @Override
  public long position(Clob sought, long position) throws SQLException {
    return position(JavaValues.text(Errors.required(sought, "The text")), position);
  }

  @Override
  public int setString(long position, String part) throws SQLException {
    return setString(position, part, 0, Errors.required(part, "The text").length());
  }

  @Override
  public int setString(long position, String part, int offset, int count) throws SQLException {
    checkPart(offset, count, Errors.required(part, "The text").length());
    int start = startOfWrite(position, count);
    text.replace(start, start + count, part.substring(offset, offset + count));
    return count;
  }

  @Override
  public OutputStream setAsciiStream(long position) throws SQLException {
    Writer characters = setCharacterStream(position);
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        characters.write(value & 0xFF);
      }
    };
  }

  @Override
  public Writer setCharacterStream(long position) throws SQLException {
    startOfWrite(position, 0);
    return new Writer() {
      private long next = position;

      @Override
      public void write(char[] part, int offset, int count) throws IOException {
        try {
          next += setString(next, new String(part, offset, count));
        } catch (SQLException e) {
          throw new IOException(e.getMessage(), e);
        }
      }

      @Override
      public void flush() {}

      @Override
      public void close() {}
    };
  }

  @Override
  public void truncate(long length) throws SQLException {
    text.setLength(end(0, length, (int) length()));
  }
}
