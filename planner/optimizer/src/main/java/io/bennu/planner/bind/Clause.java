package io.bennu.planner.bind;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlText;
import org.apache.calcite.sql.SqlNode;

/** The part of a query that an expression stands in, which decides what it may call. */
enum Clause {
  SELECT("the select list"),
  FROM("FROM"),
  WHERE("WHERE"),
  GROUP_BY("GROUP BY"),
  HAVING("HAVING"),
  VALUES("a list of values"),
  AGGREGATE("another aggregate"),
  WINDOW("another window function");

  private final String place;

  Clause(String place) {
    this.place = place;
  }

  void checkAggregate(SqlNode call, SqlText text) {
    if (this != SELECT && this != HAVING && this != WINDOW) {
      throw SqlError.INVALID_SQL.with("An aggregate cannot stand in " + place + text.at(call)
          + ". Put it in the select list or in HAVING, if need be of a subquery.");
    }
  }

  void checkWindow(SqlNode call, SqlText text) {
    if (this != SELECT) {
      throw misplacedWindow(text.at(call));
    }
  }

  BennuException misplacedWindow(String position) {
    return SqlError.INVALID_SQL.with("The window function" + position + " cannot stand in "
        + (this == AGGREGATE ? "an aggregate" : place)
        + ". Select it in a subquery, and use its result outside.");
  }
}
