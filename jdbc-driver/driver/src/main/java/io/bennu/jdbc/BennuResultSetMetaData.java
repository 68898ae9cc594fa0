package io.bennu.jdbc;

import io.bennu.api.catalog.Column;
import io.bennu.api.catalog.Generator;
import io.bennu.api.catalog.TableName;
import io.bennu.jdbc.session.ResultShape;
import io.bennu.planner.ResultColumn;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/** Describes a result's columns. */
final class BennuResultSetMetaData extends BaseWrapper implements ResultSetMetaData {
  private final ResultShape shape;

  BennuResultSetMetaData(ResultShape shape) {
    this.shape = shape;
  }

  private ResultColumn at(int column) throws SQLException {
    return shape.column(Errors.index(column, shape.width(), "column"));
  }

  @Override
  public int getColumnCount() {
    return shape.width();
  }

  @Override
  public String getColumnLabel(int column) throws SQLException {
    return at(column).label();
  }

  @Override
  public String getColumnName(int column) throws SQLException {
    Column source = at(column).column();
    return source == null ? getColumnLabel(column) : source.name();
  }

  @Override
  public String getTableName(int column) throws SQLException {
    TableName table = at(column).table();
    return table == null ? "" : table.name();
  }

  @Override
  public String getSchemaName(int column) throws SQLException {
    TableName table = at(column).table();
    return table == null ? "" : table.schema();
  }

  @Override
  public String getCatalogName(int column) throws SQLException {
    at(column);
    return "";
  }

  @Override
  public int getColumnType(int column) throws SQLException {
    return at(column).type().kind().jdbcType();
  }

  @Override
  public String getColumnTypeName(int column) throws SQLException {
    return at(column).type().name();
  }

  @Override
  public String getColumnClassName(int column) throws SQLException {
    return JavaValues.defaultClass(at(column).type()).getName();
  }

  @Override
  public int getPrecision(int column) throws SQLException {
    return TypeInfo.precision(at(column).type());
  }

  @Override
  public int getScale(int column) throws SQLException {
    return TypeInfo.scale(at(column).type());
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    return TypeInfo.displaySize(at(column).type());
  }

  @Override
  public int isNullable(int column) throws SQLException {
    return at(column).nullable() ? columnNullable : columnNoNulls;
  }

  @Override
  public boolean isSigned(int column) throws SQLException {
    return TypeInfo.isSigned(at(column).type());
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return TypeInfo.isText(at(column).type());
  }

  @Override
  public boolean isSearchable(int column) throws SQLException {
    at(column);
    return true;
  }

  @Override
  public boolean isAutoIncrement(int column) throws SQLException {
    Column source = at(column).column();
    return source != null && source.generator() instanceof Generator.Identity;
  }

  @Override
  public boolean isCurrency(int column) throws SQLException {
    at(column);
    return false;
  }

  @Override
  public boolean isReadOnly(int column) throws SQLException {
    Column source = at(column).column();
    return source == null
        || (source.generator() instanceof Generator.Identity identity && identity.always());
  }

  @Override
  public boolean isWritable(int column) throws SQLException {
    return !isReadOnly(column);
  }

  @Override
  public boolean isDefinitelyWritable(int column) throws SQLException {
    at(column);
    return false;
  }
}
