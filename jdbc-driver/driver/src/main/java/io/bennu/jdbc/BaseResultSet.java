package io.bennu.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parts of a result set that are fixed, refused, or variants of other getters. */
abstract class BaseResultSet extends BaseLabelledResultSet {
  private static final String SCROLLING = "scrolling. Read forward with next()";

  private int fetchSize;

  abstract void checkOpen() throws SQLException;

  @Override
  public @Nullable Date getDate(int column) throws SQLException {
    return getDate(column, null);
  }

  @Override
  public @Nullable Time getTime(int column) throws SQLException {
    return getTime(column, null);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column) throws SQLException {
    return getTimestamp(column, null);
  }

  @Override
  public @Nullable String getNString(int column) throws SQLException {
    return getString(column);
  }

  @Override
  public @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Reader getNCharacterStream(int column) throws SQLException {
    return getCharacterStream(column);
  }

  @Override
  public @Nullable InputStream getAsciiStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new ByteArrayInputStream(text.getBytes(US_ASCII));
  }

  @Override
  public @Nullable InputStream getBinaryStream(int column) throws SQLException {
    byte[] bytes = getBytes(column);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  @Deprecated
  @SuppressWarnings("InlineMeSuggester") // Callers see only the interface.
  public @Nullable BigDecimal getBigDecimal(int column, int scale) throws SQLException {
    throw Errors.unsupported("getBigDecimal with a scale. Use BigDecimal.setScale");
  }

  @Override
  @Deprecated
  @SuppressWarnings("InlineMeSuggester") // Callers see only the interface.
  public InputStream getUnicodeStream(int column) throws SQLException {
    throw Errors.unsupported("getUnicodeStream. Use getCharacterStream");
  }

  @Override
  public @Nullable Object getObject(int column, @Nullable Map<String, Class<?>> types)
      throws SQLException {
    JavaValues.refuseTypeMap(types);
    return getObject(column);
  }

  @Override
  public Ref getRef(int column) throws SQLException {
    throw Errors.unsupported("REF values");
  }

  @Override
  public @Nullable Blob getBlob(int column) throws SQLException {
    byte[] bytes = getBytes(column);
    return bytes == null ? null : new BennuBlob(bytes);
  }

  @Override
  public @Nullable Clob getClob(int column) throws SQLException {
    return getNClob(column);
  }

  @Override
  public @Nullable NClob getNClob(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new BennuClob(text);
  }

  @Override
  public URL getURL(int column) throws SQLException {
    throw Errors.unsupported("DATALINK values");
  }

  @Override
  public RowId getRowId(int column) throws SQLException {
    throw Errors.unsupported("ROWID values");
  }

  @Override
  public SQLXML getSQLXML(int column) throws SQLException {
    throw Errors.unsupported("XML values");
  }

  @Override
  public boolean isLast() throws SQLException {
    throw Errors.unsupported(SCROLLING);
  }

  @Override
  public void beforeFirst() throws SQLException {
    throw Errors.unsupported(SCROLLING);
  }

  @Override
  public void afterLast() throws SQLException {
    throw Errors.unsupported(SCROLLING);
  }

  @Override
  public boolean first() throws SQLException {
    throw Errors.unsupported(SCROLLING);
  }

  @Override
  public boolean last() throws SQLException {
    throw Errors.unsupported(SCROLLING);
  }

  @Override
  public boolean absolute(int row) throws SQLException {
    throw Errors.unsupported(SCROLLING);
  }

  @Override
  public boolean relative(int rows) throws SQLException {
    throw Errors.unsupported(SCROLLING);
  }

  @Override
  public boolean previous() throws SQLException {
    throw Errors.unsupported(SCROLLING);
  }

  @Override
  public String getCursorName() throws SQLException {
    throw Errors.unsupported("named cursors");
  }

  @Override
  public int getType() throws SQLException {
    checkOpen();
    return TYPE_FORWARD_ONLY;
  }

  @Override
  public int getConcurrency() throws SQLException {
    checkOpen();
    return CONCUR_READ_ONLY;
  }

  @Override
  public int getHoldability() throws SQLException {
    checkOpen();
    return HOLD_CURSORS_OVER_COMMIT;
  }

  @Override
  public boolean rowUpdated() throws SQLException {
    checkOpen();
    return false;
  }

  @Override
  public boolean rowInserted() throws SQLException {
    checkOpen();
    return false;
  }

  @Override
  public boolean rowDeleted() throws SQLException {
    checkOpen();
    return false;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
  }

  @Override
  public int getFetchDirection() throws SQLException {
    checkOpen();
    return FETCH_FORWARD;
  }

  @Override
  public void setFetchDirection(int direction) throws SQLException {
    checkOpen();
    if (direction != FETCH_FORWARD) {
      throw Errors.unsupported("fetching in any direction but forward");
    }
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    Errors.requireNotNegative(rows, "The fetch size");
    fetchSize = rows;
  }
}
