package io.bennu.jdbc;

import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.Values;
import io.bennu.jdbc.session.ResultShape;
import io.bennu.jdbc.session.Rows;
import io.bennu.planner.ResultColumn;
import java.lang.invoke.MethodType;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An array value. It holds its elements, so it outlives its result set and transaction. */
final class BennuArray implements Array {
  private final BennuConnection connection;
  private final DataType type;
  private final DateConverter dates;
  private @Nullable List<?> elements;

  /** The elements are canonical values of the type. */
  BennuArray(BennuConnection connection, DataType type, List<?> elements, DateConverter dates) {
    this.connection = connection;
    this.type = type;
    this.elements = elements;
    this.dates = dates;
  }

  /** The array of {@code Connection.createArrayOf}. */
  static BennuArray of(BennuConnection connection, String typeName, Object[] elements) {
    DataType written = connection.session().type(typeName);
    // A bare CHAR or BINARY has room for one character or byte, which is not what is meant here.
    boolean bare = written.precision() > 0 && !typeName.contains("(");
    DataType type = bare ? DataType.of(written.kind()) : written;
    DateConverter dates = DateConverter.of(connection.phoenixMode());
    Object values = Values.assign(DataType.arrayOf(type), JavaValues.fromJava(elements, dates));
    return new BennuArray(connection, type, (List<?>) values, dates);
  }

  List<?> elements() {
    if (elements == null) {
      throw SqlError.BAD_ARGUMENT.with("The array has been freed.");
    }
    return elements;
  }

  @Override
  public String getBaseTypeName() {
    return type.name();
  }

  @Override
  public int getBaseType() {
    return type.kind().jdbcType();
  }

  @Override
  public Object getArray() throws SQLException {
    return getArray(1, Integer.MAX_VALUE);
  }

  @Override
  public Object getArray(@Nullable Map<String, Class<?>> types) throws SQLException {
    return getArray(1, Integer.MAX_VALUE, types);
  }

  /** As in Phoenix, Mode=phoenix gives an array of primitives where that can hold the elements. */
  @Override
  public Object getArray(long index, int count) throws SQLException {
    List<?> slice = slice(index, count);
    Class<?> component = JavaValues.defaultClass(type);
    if (connection.phoenixMode() && slice.stream().allMatch(Objects::nonNull)) {
      component = MethodType.methodType(component).unwrap().returnType();
    }
    Object array = java.lang.reflect.Array.newInstance(component, slice.size());
    for (int i = 0; i < slice.size(); i++) {
      Object element = slice.get(i);
      if (element != null) {
        java.lang.reflect.Array.set(
            array, i, Errors.guard(() -> JavaValues.toJava(type, element, dates)));
      }
    }
    return array;
  }

  @Override
  public Object getArray(long index, int count, @Nullable Map<String, Class<?>> types)
      throws SQLException {
    JavaValues.refuseTypeMap(types);
    return getArray(index, count);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, Integer.MAX_VALUE);
  }

  @Override
  public ResultSet getResultSet(@Nullable Map<String, Class<?>> types) throws SQLException {
    return getResultSet(1, Integer.MAX_VALUE, types);
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    connection.checkOpen();
    List<List<?>> rows = new ArrayList<>();
    for (Object element : slice(index, count)) {
      rows.add(Arrays.asList(index + rows.size(), element));
    }
    ResultShape shape = new ResultShape(List.of(
        new ResultColumn("INDEX", DataType.INTEGER, false, null, null),
        new ResultColumn("VALUE", type, true, null, null)));
    return Errors.guard(
        () -> new ForwardResultSet(connection, Rows.of(connection.session(), shape, rows)));
  }

  @Override
  public ResultSet getResultSet(long index, int count, @Nullable Map<String, Class<?>> types)
      throws SQLException {
    JavaValues.refuseTypeMap(types);
    return getResultSet(index, count);
  }

  private List<?> slice(long index, int count) throws SQLException {
    List<?> all = Errors.guard(this::elements);
    int from = Lob.start(index, all.size());
    return all.subList(from, Lob.end(from, count, all.size()));
  }

  @Override
  public void free() {
    elements = null;
  }

  @Override
  public String toString() {
    return elements == null ? "freed" : Values.toText(DataType.arrayOf(type), elements);
  }
}
