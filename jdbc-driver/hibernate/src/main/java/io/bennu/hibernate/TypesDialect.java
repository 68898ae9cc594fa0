package io.bennu.hibernate;

import org.hibernate.boot.model.TypeContributions;
import org.hibernate.dialect.DatabaseVersion;
import org.hibernate.dialect.NationalizationSupport;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.jdbc.JsonJdbcType;
import org.hibernate.type.descriptor.jdbc.UUIDJdbcType;
import org.hibernate.type.descriptor.sql.internal.DdlTypeImpl;
import org.hibernate.type.descriptor.sql.spi.DdlTypeRegistry;

/** The column types that hold Java's values, and what validation accepts for them. */
abstract class TypesDialect extends TemporalDialect {
  private static final int MAX_VALUE_BYTES = 64 << 20;

  TypesDialect(DatabaseVersion version) {
    super(version);
  }

  TypesDialect(DialectResolutionInfo info) {
    super(info);
  }

  @Override
  protected String columnType(int code) {
    return switch (code) {
      case SqlTypes.TIME, SqlTypes.TIME_WITH_TIMEZONE -> "time";
      case SqlTypes.TIMESTAMP_WITH_TIMEZONE -> columnType(SqlTypes.TIMESTAMP);
      case SqlTypes.CLOB, SqlTypes.NCLOB -> "varchar";
      case SqlTypes.BLOB -> "varbinary";
      case SqlTypes.NCHAR -> columnType(SqlTypes.CHAR);
      case SqlTypes.NVARCHAR -> columnType(SqlTypes.VARCHAR);
      default -> super.columnType(code);
    };
  }

  @Override
  protected String castType(int code) {
    return switch (code) {
      case SqlTypes.VARCHAR, SqlTypes.NVARCHAR -> "varchar";
      case SqlTypes.VARBINARY -> "varbinary";
      default -> super.castType(code);
    };
  }

  @Override
  public void contributeTypes(TypeContributions contributions, ServiceRegistry services) {
    super.contributeTypes(contributions, services);
    contributions.contributeJdbcType(UUIDJdbcType.INSTANCE);
    contributions.contributeJdbcType(JsonJdbcType.INSTANCE);
    DdlTypeRegistry types = contributions.getTypeConfiguration().getDdlTypeRegistry();
    types.addDescriptor(new DdlTypeImpl(SqlTypes.UUID, "uuid", this));
    types.addDescriptor(new DdlTypeImpl(SqlTypes.JSON, "json", this));
  }

  @Override
  public int getMaxVarcharLength() {
    return MAX_VALUE_BYTES;
  }

  @Override
  public boolean supportsStandardArrays() {
    return true;
  }

  /** The planner knows the length of an IN list, and only guesses that of {@code id = ANY(?)}. */
  @Override
  public boolean useArrayForMultiValuedParameters() {
    return false;
  }

  @Override
  public NationalizationSupport getNationalizationSupport() {
    return NationalizationSupport.IMPLICIT;
  }

  @Override
  public boolean doesRoundTemporalOnOverflow() {
    return false;
  }

  @Override
  public int getDefaultTimestampPrecision() {
    return 9;
  }
}
