package io.bennu.planner.calcite;

import io.bennu.api.type.DataType;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.rel.type.RelRecordType;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.type.SqlTypeName;

/** The types that Calcite is shown. */
public final class CalciteTypes {
  private static final int INTERVAL_DIGITS = 10;

  public static final RelDataTypeSystem SYSTEM = new RelDataTypeSystemImpl() {
    @Override
    public int getMaxPrecision(SqlTypeName name) {
      return name == SqlTypeName.DECIMAL
          ? DataType.MAX_DECIMAL_DIGITS
          : super.getMaxPrecision(name);
    }

    @Override
    public int getMaxScale(SqlTypeName name) {
      return name == SqlTypeName.DECIMAL ? DataType.MAX_DECIMAL_DIGITS : super.getMaxScale(name);
    }

    @Override
    public int getDefaultPrecision(SqlTypeName name) {
      return SqlTypeName.INTERVAL_TYPES.contains(name)
          ? INTERVAL_DIGITS
          : super.getDefaultPrecision(name);
    }
  };

  public static final JavaTypeFactory FACTORY = new JavaTypeFactoryImpl(SYSTEM) {
    @Override
    public Charset getDefaultCharset() {
      return StandardCharsets.UTF_8;
    }

    /** Calcite would keep each list of labels in a static cache until the heap is nearly full. */
    @Override
    protected RelDataType canonize(
        StructKind kind, List<String> names, List<RelDataType> types, boolean nullable) {
      List<RelDataTypeField> fields = new ArrayList<>();
      for (int i = 0; i < names.size(); i++) {
        fields.add(new RelDataTypeFieldImpl(names.get(i), i, types.get(i)));
      }
      return canonize(new RelRecordType(kind, fields, nullable));
    }
  };

  /** The type of every column and value in a query. */
  static final RelDataType VALUE = nullable(FACTORY.createSqlType(SqlTypeName.ANY));

  static final RelDataType CONDITION = nullable(FACTORY.createSqlType(SqlTypeName.BOOLEAN));

  private CalciteTypes() {}

  static RelDataType row(List<String> fieldNames) {
    return FACTORY.createStructType(Collections.nCopies(fieldNames.size(), VALUE), fieldNames);
  }

  public static RelDataType nullable(RelDataType type) {
    return FACTORY.createTypeWithNullability(type, true);
  }
}
