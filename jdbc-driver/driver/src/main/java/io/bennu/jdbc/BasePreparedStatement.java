package io.bennu.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bennu.jdbc.session.Backend;
import java.io.InputStream;
import java.io.Reader;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** The setters that are refused or are variants of others. */
abstract class BasePreparedStatement extends BennuStatement implements PreparedStatement {

  BasePreparedStatement(BennuConnection connection, Backend session) {
    super(connection, session);
  }

  abstract void setMoment(
      int parameter, java.util.@Nullable Date value, @Nullable Calendar calendar)
      throws SQLException;

  @Override
  public int executeUpdate() throws SQLException {
    return saturate(executeLargeUpdate());
  }

  @Override
  public void setNull(int parameter, int sqlType, String typeName) throws SQLException {
    setNull(parameter, sqlType);
  }

  @Override
  public void setByte(int parameter, byte value) throws SQLException {
    setLong(parameter, value);
  }

  @Override
  public void setShort(int parameter, short value) throws SQLException {
    setLong(parameter, value);
  }

  @Override
  public void setInt(int parameter, int value) throws SQLException {
    setLong(parameter, value);
  }

  @Override
  public void setDate(int parameter, @Nullable Date value) throws SQLException {
    setMoment(parameter, value, null);
  }

  @Override
  public void setDate(int parameter, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    setMoment(parameter, value, calendar);
  }

  @Override
  public void setTime(int parameter, @Nullable Time value) throws SQLException {
    setMoment(parameter, value, null);
  }

  @Override
  public void setTime(int parameter, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    setMoment(parameter, value, calendar);
  }

  @Override
  public void setTimestamp(int parameter, @Nullable Timestamp value) throws SQLException {
    setMoment(parameter, value, null);
  }

  @Override
  public void setTimestamp(int parameter, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    setMoment(parameter, value, calendar);
  }

  @Override
  public void setNString(int parameter, @Nullable String value) throws SQLException {
    setString(parameter, value);
  }

  @Override
  public void setObject(int parameter, @Nullable Object value, int sqlType) throws SQLException {
    setConverted(parameter, value, sqlType, null);
  }

  @Override
  public void setObject(int parameter, @Nullable Object value, SQLType sqlType)
      throws SQLException {
    setObject(parameter, value, code(sqlType));
  }

  @Override
  public void setObject(int parameter, @Nullable Object value, int sqlType, int scale)
      throws SQLException {
    if (value instanceof InputStream bytes) {
      setBinaryStream(parameter, bytes, scale);
    } else if (value instanceof Reader text) {
      setCharacterStream(parameter, text, scale);
    } else {
      setConverted(parameter, value, sqlType, scale);
    }
  }

  @Override
  public void setObject(int parameter, @Nullable Object value, SQLType sqlType, int scale)
      throws SQLException {
    setObject(parameter, value, code(sqlType), scale);
  }

  private static int code(SQLType type) {
    return type instanceof JDBCType known ? known.getVendorTypeNumber() : Types.OTHER;
  }

  private void setConverted(
      int parameter, @Nullable Object value, int sqlType, @Nullable Integer scale)
      throws SQLException {
    if (value == null || (value.equals("") && connection.phoenixMode())) {
      setNull(parameter, sqlType);
    } else {
      setObject(parameter, Errors.guard(() -> TargetTypes.convert(value, sqlType, scale)));
    }
  }

  @Override
  public void setBinaryStream(int parameter, @Nullable InputStream value, long length)
      throws SQLException {
    setBytes(parameter, value == null ? null : Streams.bytes(value, length));
  }

  @Override
  public void setCharacterStream(int parameter, @Nullable Reader value, long length)
      throws SQLException {
    setString(parameter, value == null ? null : Streams.text(value, length));
  }

  @Override
  public void setAsciiStream(int parameter, @Nullable InputStream value, long length)
      throws SQLException {
    setString(parameter, value == null ? null : new String(Streams.bytes(value, length), US_ASCII));
  }

  @Override
  public void setAsciiStream(int parameter, @Nullable InputStream value, int length)
      throws SQLException {
    setAsciiStream(parameter, value, (long) length);
  }

  @Override
  public void setAsciiStream(int parameter, @Nullable InputStream value) throws SQLException {
    setAsciiStream(parameter, value, Streams.WHOLE);
  }

  @Override
  public void setBinaryStream(int parameter, @Nullable InputStream value, int length)
      throws SQLException {
    setBinaryStream(parameter, value, (long) length);
  }

  @Override
  public void setBinaryStream(int parameter, @Nullable InputStream value) throws SQLException {
    setBinaryStream(parameter, value, Streams.WHOLE);
  }

  @Override
  public void setCharacterStream(int parameter, @Nullable Reader value, int length)
      throws SQLException {
    setCharacterStream(parameter, value, (long) length);
  }

  @Override
  public void setCharacterStream(int parameter, @Nullable Reader value) throws SQLException {
    setCharacterStream(parameter, value, Streams.WHOLE);
  }

  @Override
  public void setNCharacterStream(int parameter, @Nullable Reader value, long length)
      throws SQLException {
    setCharacterStream(parameter, value, length);
  }

  @Override
  public void setNCharacterStream(int parameter, @Nullable Reader value) throws SQLException {
    setCharacterStream(parameter, value);
  }

  @Override
  public void setBlob(int parameter, @Nullable InputStream value, long length) throws SQLException {
    setBinaryStream(parameter, value, length);
  }

  @Override
  public void setBlob(int parameter, @Nullable InputStream value) throws SQLException {
    setBinaryStream(parameter, value);
  }

  @Override
  public void setClob(int parameter, @Nullable Reader value, long length) throws SQLException {
    setCharacterStream(parameter, value, length);
  }

  @Override
  public void setClob(int parameter, @Nullable Reader value) throws SQLException {
    setCharacterStream(parameter, value);
  }

  @Override
  public void setNClob(int parameter, @Nullable Reader value, long length) throws SQLException {
    setCharacterStream(parameter, value, length);
  }

  @Override
  public void setNClob(int parameter, @Nullable Reader value) throws SQLException {
    setCharacterStream(parameter, value);
  }

  @Override
  public void setRef(int parameter, Ref value) throws SQLException {
    throw Errors.unsupported("REF values");
  }

  @Override
  public void setBlob(int parameter, @Nullable Blob value) throws SQLException {
    setBytes(parameter, value == null ? null : JavaValues.bytes(value));
  }

  @Override
  public void setClob(int parameter, @Nullable Clob value) throws SQLException {
    setString(parameter, value == null ? null : JavaValues.text(value));
  }

  @Override
  public void setNClob(int parameter, @Nullable NClob value) throws SQLException {
    setClob(parameter, value);
  }

  @Override
  public void setArray(int parameter, @Nullable Array value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setURL(int parameter, @Nullable URL value) throws SQLException {
    setObject(parameter, value);
  }

  @Override
  public void setRowId(int parameter, RowId value) throws SQLException {
    throw Errors.unsupported("ROWID values");
  }

  @Override
  public void setSQLXML(int parameter, SQLXML value) throws SQLException {
    throw Errors.unsupported("XML values");
  }

  @Override
  @Deprecated
  @SuppressWarnings("InlineMeSuggester") // Callers see only the interface.
  public void setUnicodeStream(int parameter, InputStream value, int length) throws SQLException {
    throw Errors.unsupported("setUnicodeStream. Use setCharacterStream");
  }
}
