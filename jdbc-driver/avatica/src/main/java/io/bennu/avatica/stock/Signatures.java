package io.bennu.avatica.stock;

import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import io.bennu.jdbc.ServedConnection;
import io.bennu.jdbc.session.ResultShape;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.AvaticaType;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** Describes results and parameters to Avatica's clients. */
final class Signatures {
  /** Phoenix's code for an array is this plus its element's, and Python knows no other. */
  private static final int PHOENIX_ARRAY = 3000;

  private Signatures() {}

  static Meta.Signature of(
      String sql, @Nullable ResultShape shape, List<DataType> parameterTypes, Client client) {
    List<ColumnMetaData> columns = new ArrayList<>();
    try {
      for (int i = 0; shape != null && i < shape.width(); i++) {
        columns.add(column(shape, i, client));
      }
    } catch (SQLException e) {
      throw ServedConnection.failure(e);
    }
    List<AvaticaParameter> parameters = new ArrayList<>();
    for (DataType type : parameterTypes) {
      parameters.add(parameter(type, "?" + (parameters.size() + 1), client.kind()));
    }
    return Meta.Signature.create(
        columns,
        sql,
        parameters,
        Meta.CursorFactory.LIST,
        shape == null ? Meta.StatementType.OTHER_DML : Meta.StatementType.SELECT);
  }

  private static ColumnMetaData column(ResultShape shape, int index, Client client)
      throws SQLException {
    ResultSetMetaData about = ServedConnection.describe(shape);
    int column = index + 1;
    DataType type = shape.type(index);
    WireType wire = WireType.ofResult(type, client.kind());
    boolean array = type.isArray() && client.kind().readsArrays();
    AvaticaType scalar =
        ColumnMetaData.scalar(wire.id, wire.name(), array ? elementRep(wire, client) : wire.rep);
    return new ColumnMetaData(
        index,
        about.isAutoIncrement(column),
        about.isCaseSensitive(column),
        true,
        false,
        about.isNullable(column),
        // To the Java client, unsigned means that the sign bit is a digit.
        type.kind().isNumeric(),
        about.getColumnDisplaySize(column),
        about.getColumnLabel(column),
        // Go shows this name and not the label.
        client.kind() == ClientKind.JAVA
            ? about.getColumnName(column)
            : about.getColumnLabel(column),
        about.getSchemaName(column),
        // The Java client takes a time's precision for the digits after its seconds.
        type.category() == TypeKind.Category.TEMPORAL ? 3 : about.getPrecision(column),
        about.getScale(column),
        about.getTableName(column),
        "",
        array ? ColumnMetaData.array(scalar, wire + " ARRAY", Rep.ARRAY) : scalar,
        about.isReadOnly(column),
        about.isWritable(column),
        false,
        array ? java.sql.Array.class.getName() : wire.className);
  }

  /**
   * The Java client casts an element to the class that this names, though JSON may have given it
   * another kind of number. Phoenix's client rounds a decimal that is called a NUMBER, and fails.
   */
  private static Rep elementRep(WireType type, Client client) {
    if (client.format() == JsonSerialization.INSTANCE) {
      return Number.class.isAssignableFrom(type.rep.clazz) ? Rep.NUMBER : type.rep;
    }
    return type == WireType.DECIMAL ? Rep.OBJECT : type.rep;
  }

  private static AvaticaParameter parameter(DataType type, String name, ClientKind client) {
    WireType wire = WireType.of(type);
    if (type.isArray()) {
      int code = client == ClientKind.JAVA ? Types.ARRAY : PHOENIX_ARRAY + wire.id;
      return new AvaticaParameter(
          false, 0, 0, code, wire + " ARRAY", java.sql.Array.class.getName(), name);
    }
    // Go cuts a time to the type that is named here, so it is told the widest.
    boolean widened = client == ClientKind.GO && wire == WireType.DATE;
    WireType told = widened ? WireType.TIMESTAMP : wire;
    return new AvaticaParameter(
        type.kind().isNumeric(),
        type.precision(),
        type.scale(),
        told.id,
        told.name(),
        told.className,
        name);
  }
}
