package io.bennu.jdbc;

import io.bennu.api.type.DataType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** Describes a statement's question marks. */
final class BennuParameterMetaData extends BaseWrapper implements ParameterMetaData {
  private final List<DataType> types;

  BennuParameterMetaData(List<DataType> types) {
    this.types = types;
  }

  private DataType at(int parameter) throws SQLException {
    return types.get(Errors.index(parameter, types.size(), "parameter"));
  }

  @Override
  public int getParameterCount() {
    return types.size();
  }

  @Override
  public int isNullable(int parameter) throws SQLException {
    at(parameter);
    return parameterNullableUnknown;
  }

  @Override
  public boolean isSigned(int parameter) throws SQLException {
    return TypeInfo.isSigned(at(parameter));
  }

  @Override
  public int getPrecision(int parameter) throws SQLException {
    return TypeInfo.precision(at(parameter));
  }

  @Override
  public int getScale(int parameter) throws SQLException {
    return TypeInfo.scale(at(parameter));
  }

  @Override
  public int getParameterType(int parameter) throws SQLException {
    return at(parameter).kind().jdbcType();
  }

  @Override
  public String getParameterTypeName(int parameter) throws SQLException {
    return at(parameter).name();
  }

  @Override
  public String getParameterClassName(int parameter) throws SQLException {
    return JavaValues.defaultClass(at(parameter)).getName();
  }

  @Override
  public int getParameterMode(int parameter) throws SQLException {
    at(parameter);
    return parameterModeIn;
  }
}
