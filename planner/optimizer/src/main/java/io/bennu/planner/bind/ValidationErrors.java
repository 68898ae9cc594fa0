package io.bennu.planner.bind;

import io.bennu.api.catalog.TableName;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.parser.SqlText;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.runtime.CalciteContextException;

/** Puts the complaints of Calcite's validator in Bennu's words. */
final class ValidationErrors {
  /** The message takes the pattern's group, the position and the statement's tables. */
  private record Wording(Pattern pattern, SqlError error, String message) {
    Wording(String pattern, SqlError error, String message) {
      this(Pattern.compile(pattern, Pattern.DOTALL), error, message);
    }
  }

  private static final List<Wording> WORDINGS = List.of(
      new Wording(
          "Column '(.*?)' not found.*|Unknown (?:identifier|field) '(.*)'",
          SqlError.UNKNOWN_COLUMN,
          "Column %s%s does not exist%s. Check its name and its letter case."),
      new Wording(
          "Table '(.*?)' not found.*",
          SqlError.UNKNOWN_COLUMN,
          "Table %s%s is not in the FROM clause that this part of the query can see."),
      new Wording(
          "Column(?: name)? '(.*?)' (?:is ambiguous|in .* not unique).*",
          SqlError.AMBIGUOUS_COLUMN,
          "Column %s%s could mean several columns. Put its table or alias before it."),
      new Wording(
          "Expression '(.*)' is not being grouped",
          SqlError.INVALID_SQL,
          "Column %s%s has several values in a group. Add it to GROUP BY, or aggregate it."),
      new Wording(
          "Expression '(.*)' is not in the select clause",
          SqlError.INVALID_SQL,
          "With SELECT DISTINCT, ORDER BY can use only what is selected, and %s%s is not."),
      new Wording(
          "Aggregate expression is illegal in (.*) clause",
          SqlError.INVALID_SQL,
          "An aggregate cannot stand in %s%s. Put it in the select list or in HAVING."),
      new Wording(
          "Aggregate expression is illegal in (ORDER BY) clause of non-aggregating SELECT",
          SqlError.INVALID_SQL,
          "An aggregate can stand in %s%s only if the query groups its rows. Add GROUP BY."),
      new Wording(
          "Aggregate (expressions) cannot be nested",
          SqlError.INVALID_SQL,
          "The aggregate%2$s holds another. Work out the inner one in a subquery."),
      new Wording(
          "(SELECT \\*) requires a FROM clause",
          SqlError.INVALID_SQL,
          "%s%s has no columns to select. Add FROM."),
      new Wording(
          "(Ordinal) out of range",
          SqlError.INVALID_SQL,
          "The number%2$s is not the position of a selected column. They count from 1."),
      new Wording(
          "Column count mismatch in (.*)",
          SqlError.INVALID_SQL,
          "The queries of the %s%s select different numbers of columns."),
      new Wording(
          "Duplicate relation name '(.*)' in FROM clause",
          SqlError.INVALID_SQL,
          "The name %s%s is used twice in FROM. Give each table its own alias."));

  private ValidationErrors() {}

  static BennuException translate(CalciteContextException e, SqlText text, List<TableName> tables) {
    Throwable cause = e.getCause() == null ? e : e.getCause();
    String complaint = Source.readable(String.valueOf(cause.getMessage()));
    String position = text.at(e.getPosColumn() - 1);
    for (Wording wording : WORDINGS) {
      Matcher match = wording.pattern.matcher(complaint);
      if (match.matches()) {
        String name = match.group(1) == null ? match.group(2) : match.group(1);
        String searched = tables.isEmpty()
            ? ""
            : tables.stream()
                .map(TableName::toString)
                .collect(Collectors.joining(", ", " in ", ""));
        return wording.error.with(wording.message.formatted(name, position, searched));
      }
    }
    return SqlError.INVALID_SQL.with(
        "The query is not valid" + position
            + ". Check the names there, and that the clause can stand in that place.",
        e);
  }
}
