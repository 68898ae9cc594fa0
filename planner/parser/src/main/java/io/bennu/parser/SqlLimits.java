package io.bennu.parser;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;

/** The sizes past which a statement is refused. */
public enum SqlLimits {
  LENGTH(64 << 20, "characters"),
  TOKENS(2_000_000, "words, values and symbols"),
  NAME_LENGTH(1_000, "characters in a name or number"),
  PARENTHESES(100, "levels of parentheses"),
  /** Only for what Calcite's grammar reads, which takes quadratic time to arrange a run of them. */
  OPERATORS(10_000, "operators in one expression"),
  DEPTH(200, "levels of expressions and queries"),
  QUERY_CHAIN(300, "queries that read one another, through subqueries, WITH and views"),
  /** Beyond eight for each token. BETWEEN, NULLIF and CASE with a value repeat an operand. */
  REPEATED_TERMS(100_000, "terms that nested uses of BETWEEN, NULLIF or CASE would repeat"),
  GROUPING_SETS(4_096, "grouping sets in one GROUP BY"),
  GROUPING_CELLS(250_000, "grouping sets times keys in one GROUP BY"),
  SUBQUERIES(400, "subqueries in one clause"),
  TABLES(1_000, "references to tables");

  private final int most;
  private final String unit;

  SqlLimits(int most, String unit) {
    this.most = most;
    this.unit = unit;
  }

  public int most() {
    return most;
  }

  public void check(long size) {
    if (size > most) {
      throw exceeded();
    }
  }

  public BennuException exceeded() {
    return SqlError.LIMIT_EXCEEDED.with(
        "The statement has more than " + most + " " + unit + ". Simplify it, or split it up.");
  }
}
