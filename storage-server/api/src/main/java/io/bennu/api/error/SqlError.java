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
  SEQUENCE_EXHAUSTED("2200H"),
  BAD_CAST("22018"),
  BAD_REGULAR_EXPRESSION("2201B"),
  BAD_ARGUMENT("22023"),
  BAD_ARRAY("2202E"),
  BAD_JSON("22032"),
  NULL_NOT_ALLOWED("23502"),
  DUPLICATE_KEY("23505"),
  UNIQUE_VIOLATED("23505"),
  CHECK_VIOLATED("23514"),
  BAD_CURSOR_STATE("24000"),
  BAD_TRANSACTION_STATE("25000"),
  READ_ONLY("25006"),
  /** Also ends a session whose log-in no longer holds. */
  LOGIN_FAILED("28000"),
  DEPENDENT_OBJECTS("2BP01"),
  UNKNOWN_CURSOR("34000"),
  /** A Java function threw, or could not be loaded. */
  FUNCTION_FAILED("38000"),
  UNKNOWN_SAVEPOINT("3B001"),
  UNKNOWN_SCHEMA("3F000"),
  CONFLICT("40001"),
  /** Valid SQL that Bennu does not run. Not 0A000, on which pools drop the connection. */
  UNSUPPORTED("42000"),
  INVALID_SQL("42000"),
  NOT_PERMITTED("42501"),
  SYNTAX("42601"),
  AMBIGUOUS_COLUMN("42702"),
  UNKNOWN_SEQUENCE("42704"),
  UNKNOWN_CONSTRAINT("42704"),
  /** Also of a role. */
  UNKNOWN_USER("42704"),
  /** A query or a session that is to be cancelled. */
  UNKNOWN_ACTIVITY("42704"),
  /** Also of a role. */
  USER_EXISTS("42710"),
  SEQUENCE_EXISTS("42710"),
  CONSTRAINT_EXISTS("42710"),
  FUNCTION_EXISTS("42723"),
  TYPE_MISMATCH("42804"),
  /** A write to a view, a system table or a column that takes none. */
  NOT_WRITABLE("42809"),
  UNKNOWN_FUNCTION("42883"),
  CURSOR_EXISTS("42P03"),
  SCHEMA_EXISTS("42P06"),
  /** Also of a view. */
  TABLE_EXISTS("42S01"),
  /** Also of a view. */
  UNKNOWN_TABLE("42S02"),
  INDEX_EXISTS("42S11"),
  UNKNOWN_INDEX("42S12"),
  COLUMN_EXISTS("42S21"),
  UNKNOWN_COLUMN("42S22"),
  UNKNOWN_FAMILY("42S22"),
  /** A write through a view would leave its row outside the view. */
  OUTSIDE_VIEW("44000"),
  DISK_FULL("53100"),
  OUT_OF_MEMORY("53200"),
  LIMIT_EXCEEDED("54000"),
  /** A plan or write names a table version that is gone. The driver plans again. */
  STALE_SCHEMA("55000"),
  /** A server that was short of memory has let a plan go. Its client sends it again. */
  PLAN_FORGOTTEN("55000"),
  /** A read's snapshot or time is older than an index. The driver plans without indexes. */
  INDEX_TOO_NEW("55000"),
  NO_CURRENT_VALUE("55000"),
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

  /** The error that a failure is reported as. */
  public static SqlError of(Throwable failure) {
    if (failure instanceof BennuException known) {
      return known.error();
    }
    return failure instanceof OutOfMemoryError
        ? OUT_OF_MEMORY
        : failure instanceof StackOverflowError ? LIMIT_EXCEEDED : INTERNAL;
  }

  public static BennuException moreThanOneRow() {
    return MORE_THAN_ONE_ROW.with(
        "A subquery used as a value returned more than one row. Narrow it, or add LIMIT 1.");
  }
}
