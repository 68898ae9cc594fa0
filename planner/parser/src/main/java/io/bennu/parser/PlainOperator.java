package io.bennu.parser;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;

/**
 * An operator that is only a name and a kind, which are those of Calcite's own. They are all that
 * the binder reads, and Calcite's table of operators takes a quarter of a second to load.
 */
public final class PlainOperator extends SqlSpecialOperator {
  public static final SqlOperator AND = new PlainOperator("AND", SqlKind.AND);
  public static final SqlOperator OR = new PlainOperator("OR", SqlKind.OR);
  public static final SqlOperator NOT = new PlainOperator("NOT", SqlKind.NOT);
  public static final SqlOperator EXISTS = new PlainOperator("EXISTS", SqlKind.EXISTS);
  public static final SqlOperator EQUALS = new PlainOperator("=", SqlKind.EQUALS);
  public static final SqlOperator NOT_EQUALS = new PlainOperator("<>", SqlKind.NOT_EQUALS);
  public static final SqlOperator LESS_THAN = new PlainOperator("<", SqlKind.LESS_THAN);
  public static final SqlOperator LESS_THAN_OR_EQUAL =
      new PlainOperator("<=", SqlKind.LESS_THAN_OR_EQUAL);
  public static final SqlOperator GREATER_THAN = new PlainOperator(">", SqlKind.GREATER_THAN);
  public static final SqlOperator GREATER_THAN_OR_EQUAL =
      new PlainOperator(">=", SqlKind.GREATER_THAN_OR_EQUAL);
  public static final SqlOperator IN = new PlainOperator("IN", SqlKind.IN);
  public static final SqlOperator NOT_IN = new PlainOperator("NOT IN", SqlKind.NOT_IN);
  public static final SqlOperator BETWEEN =
      new PlainOperator("BETWEEN ASYMMETRIC", SqlKind.BETWEEN);
  public static final SqlOperator NOT_BETWEEN =
      new PlainOperator("NOT BETWEEN ASYMMETRIC", SqlKind.BETWEEN);
  public static final SqlOperator LIKE = new PlainOperator("LIKE", SqlKind.LIKE);
  public static final SqlOperator NOT_LIKE = new PlainOperator("NOT LIKE", SqlKind.LIKE);
  public static final SqlOperator IS_NULL = new PlainOperator("IS NULL", SqlKind.IS_NULL);
  public static final SqlOperator IS_NOT_NULL =
      new PlainOperator("IS NOT NULL", SqlKind.IS_NOT_NULL);
  public static final SqlOperator PLUS = new PlainOperator("+", SqlKind.PLUS);
  public static final SqlOperator MINUS = new PlainOperator("-", SqlKind.MINUS);
  public static final SqlOperator TIMES = new PlainOperator("*", SqlKind.TIMES);
  public static final SqlOperator DIVIDE = new PlainOperator("/", SqlKind.DIVIDE);
  public static final SqlOperator MOD = new PlainOperator("%", SqlKind.MOD);
  public static final SqlOperator MINUS_PREFIX = new PlainOperator("-", SqlKind.MINUS_PREFIX);
  public static final SqlOperator ROW = new PlainOperator("ROW", SqlKind.ROW);
  public static final SqlOperator CAST = new PlainOperator("CAST", SqlKind.CAST);
  public static final SqlOperator DEFAULT = new PlainOperator("DEFAULT", SqlKind.DEFAULT);
  public static final SqlOperator TABLE = new PlainOperator("TABLE", SqlKind.COLLECTION_TABLE);
  public static final SqlOperator AS = new PlainOperator("AS", SqlKind.AS);
  public static final SqlOperator DESCENDING = new PlainOperator("DESC", SqlKind.DESCENDING);
  public static final SqlOperator NULLS_FIRST =
      new PlainOperator("NULLS FIRST", SqlKind.NULLS_FIRST);
  public static final SqlOperator NULLS_LAST = new PlainOperator("NULLS LAST", SqlKind.NULLS_LAST);

  /**
   * What {@code ||} is parsed as. It must bind between {@code *} and {@code +}, as this operator
   * does and Calcite's own {@code ||} does not.
   */
  public static final SqlOperator CONCAT = new PlainOperator("&", SqlKind.BITAND);

  public PlainOperator(String name, SqlKind kind) {
    super(name, kind);
  }

  /** Whether two operators are the same, whichever grammar they came from. */
  public static boolean same(SqlOperator first, SqlOperator second) {
    return first.getKind() == second.getKind() && first.getName().equals(second.getName());
  }

  /** Whether it is NOT BETWEEN, NOT LIKE or the like. */
  public static boolean isNegated(SqlOperator operator) {
    return operator.getName().startsWith("NOT ");
  }

  /** Whether a BETWEEN takes its bounds in either order. */
  public static boolean isSymmetric(SqlOperator between) {
    return between.getName().endsWith(" SYMMETRIC");
  }
}
