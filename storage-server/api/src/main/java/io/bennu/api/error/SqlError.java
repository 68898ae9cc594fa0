package io.bennu.api.error;

/** Every kind of failure that a user can see. The driver picks the SQLException by SQLState. */
public enum SqlError {
  PARAMETER_NOT_SET("07001"),
  BAD_INDEX("07009"),
  CANNOT_CONNECT("08001"),
  CONNECTION_CLOSED("08003"),
  CONNECTION_LOST("08006"),
  COMMIT_OUTCOME_UNKNOWN("08007"),
  PROTOCOL_VIOLATION("08P01"),
  MORE_THAN_ONE_ROW("21000"),
  VALUE_TOO_LONG("22001"),
  OUT_OF_RANGE("22003"),
  BAD_DATETIME("22007"),
  DATETIME_OUT_OF_RANGE("22008"),
  DIVISION_BY_ZERO("22012"),
  BAD_CAST("22018"),
  BAD_ARGUMENT("22023"),
  NULL_NOT_ALLOWED("23502"),
  DUPLICATE_KEY("23505"),
  BAD_CURSOR_STATE("24000"),
  BAD_TRANSACTION_STATE("25000"),
  READ_ONLY("25006"),
  CONFLICT("40001"),
  /** Valid SQL that Bennu does not run. Not 0A000, on which pools drop the connection. */
  UNSUPPORTED("42000"),
  INVALID_SQL("42000"),
  SYNTAX("42601"),
  AMBIGUOUS_COLUMN("42702"),
  TYPE_MISMATCH("42804"),
  UNKNOWN_FUNCTION("42883"),
  TABLE_EXISTS("42S01"),
  UNKNOWN_TABLE("42S02"),
  COLUMN_EXISTS("42S21"),
  UNKNOWN_COLUMN("42S22"),
  OUT_OF_MEMORY("53200"),
  LIMIT_EXCEEDED("54000"),
  /** A plan or write names a table version that is gone. The driver plans again. */
  STALE_SCHEMA("55000"),
  DATABASE_IN_USE("55006"),
  CANCELLED("57014"),
  STORAGE_FAILURE("58030"),
  SNAPSHOT_TOO_OLD("72000"),
  INTERNAL("XX000"),
  DAMAGED_DATA("XX001");

  private final String sqlState;

  SqlError(String sqlState) {
    this.sqlState = sqlState;
  }

  public String sqlState() {
    return sqlState;
  }

  /** The message should name the object at fault and the way out. */
  public BennuException with(String message) {
    return new BennuException(this, message, null);
  }

  public BennuException with(String message, Throwable cause) {
    return new BennuException(this, message, cause);
  }
}
