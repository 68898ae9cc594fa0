package io.bennu.cli;

import static java.util.stream.Collectors.toSet;

import io.bennu.api.catalog.TableName;
import io.bennu.parser.SqlNames;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes commands, keywords, tables and columns. It asks the database anew each time. */
final class NameCompleter implements Completer {
  private static final Pattern NAME = Pattern.compile(Listings.NAME);
  private static final Pattern BEFORE_TABLE = Pattern.compile(
      "(?i)(\\b(FROM|JOIN|INTO|(?<!KEY )UPDATE|TABLE|VIEW|USING)|^[\\\\!]\\w+)\\s+$");

  /** The usual words of the standard. The driver adds Bennu's own, and its functions. */
  private static final String KEYWORDS = """
      ADD,ALL,ALTER,AND,ANY,ARRAY,AS,ASC,AVG,BEGIN,BETWEEN,BIGINT,BINARY,BOOLEAN,BY,CASCADE,CASE,\
      CAST,CHECK,COALESCE,COLUMN,COMMIT,CONSTRAINT,COUNT,CREATE,CROSS,CURRENT_DATE,DATE,DECIMAL,\
      DEFAULT,DELETE,DESC,DISTINCT,DOUBLE,DROP,DUPLICATE,ELSE,END,EXCEPT,EXISTS,EXTRACT,FALSE,\
      FETCH,FLOAT,FOR,FROM,FULL,FUNCTION,GROUP,HAVING,IF,IGNORE,IN,INNER,INSERT,INTEGER,INTERSECT,\
      INTERVAL,INTO,IS,JOIN,JSON,KEY,LEFT,LIKE,LOWER,MATCHED,MAX,MERGE,MIN,NEXT,NOT,NULL,NULLS,ON,\
      OR,ORDER,OUTER,OVER,PARTITION,PRIMARY,RECURSIVE,RIGHT,ROLLBACK,SALT_BUCKETS,SCHEMA,SCHEMAS,\
      SELECT,SEQUENCE,SET,SMALLINT,STATISTICS,SUBSTR,SUM,TABLE,TABLES,THEN,TIME,TIMESTAMP,TINYINT,\
      TO_CHAR,TO_DATE,TO_NUMBER,TRIM,TRUE,TRUNC,UNION,UNIQUE,UPDATE,UPPER,USING,VALUE,VALUES,\
      VARBINARY,VARCHAR,VIEW,WHEN,WHERE,WITH,ADMIN,CURRENT_USER,FAMILY,GRANT,GRANTS,PASSWORD,\
      PUBLIC,REVOKE,ROLE,ROLES,TENANT,USAGE,USERS""";

  private final Connection connection;

  NameCompleter(Connection connection) {
    this.connection = connection;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    String before = line.line().substring(0, line.cursor() - line.word().length());
    try {
      for (String text : completions(line.line(), before, line.word())) {
        candidates.add(new Candidate(text));
      }
    } catch (SQLException e) {
      reader.printAbove("Cannot complete: " + Failures.describe(e));
    }
  }

  /** The words that may replace {@code word}, in its letter case where SQL ignores that. */
  private Set<String> completions(String line, String before, String word) throws SQLException {
    Set<String> found = new TreeSet<>();
    boolean lower = word.equals(word.toLowerCase(Locale.ROOT)) && !word.isEmpty();
    for (String name : names(line, before, word)) {
      // A name that would act on the terminal cannot be shown, nor typed.
      if (name.regionMatches(true, 0, word, 0, word.length())
          && Text.visible(name).equals(name)) {
        found.add(lower && name.indexOf('"') < 0 ? name.toLowerCase(Locale.ROOT) : name);
      }
    }
    return found;
  }

  private List<String> names(String line, String before, String word) throws SQLException {
    List<String> names = new ArrayList<>();
    if (!word.isEmpty() && Script.startsCommand(word.charAt(0))) {
      for (ShellCommand command : ShellCommand.values()) {
        command.names().forEach(name -> names.add(word.charAt(0) + name));
      }
    } else if (BEFORE_TABLE.matcher(before).find()) {
      names.addAll(tableNames());
    } else if (word.contains(".")) {
      String qualifier = word.substring(0, word.lastIndexOf('.') + 1);
      columns(line).forEach(column -> names.add(qualifier + column));
      names.addAll(tableNames());
    } else if (before.isBlank()) {
      names.addAll(word.isEmpty() ? List.of() : keywords());
    } else if (!word.isEmpty()) {
      names.addAll(columns(line));
      names.addAll(tableNames());
      names.addAll(keywords());
    } else if (!before.substring(before.lastIndexOf('\n') + 1).isBlank()) {
      names.addAll(columns(line));
    }
    return names;
  }

  private List<String> keywords() throws SQLException {
    DatabaseMetaData about = connection.getMetaData();
    String words = String.join(
        ",",
        KEYWORDS,
        about.getSQLKeywords(),
        about.getStringFunctions(),
        about.getNumericFunctions(),
        about.getTimeDateFunctions());
    return Arrays.asList(words.split(","));
  }

  private List<String> tableNames() throws SQLException {
    String current = Objects.requireNonNullElse(connection.getSchema(), "");
    List<String> names = new ArrayList<>();
    for (TableName table : tables()) {
      names.add(SqlNames.name(table));
      if (table.schema().equals(current)) {
        names.add(SqlNames.name(table.name()));
      }
    }
    return names;
  }

  private List<TableName> tables() throws SQLException {
    List<TableName> tables = new ArrayList<>();
    String[] types = {"TABLE", "VIEW"};
    try (ResultSet rows = connection.getMetaData().getTables(null, null, "%", types)) {
      while (rows.next()) {
        String schema = Objects.requireNonNullElse(rows.getString("TABLE_SCHEM"), "");
        tables.add(new TableName(schema, rows.getString("TABLE_NAME")));
      }
    }
    return tables;
  }

  /** Those of the tables that the line names, or of all tables while it names none. */
  private Set<String> columns(String line) throws SQLException {
    Set<String> words =
        NAME.matcher(line).results().map(word -> Listings.stored(word.group())).collect(toSet());
    Set<String> all = new TreeSet<>();
    Set<String> ofNamed = new TreeSet<>();
    try (ResultSet rows = connection.getMetaData().getColumns(null, null, "%", "%")) {
      while (rows.next()) {
        boolean named = words.contains(rows.getString("TABLE_NAME"));
        (named ? ofNamed : all).add(rows.getString("COLUMN_NAME"));
      }
    }
    return (ofNamed.isEmpty() ? all : ofNamed).stream().map(SqlNames::name).collect(toSet());
  }
}
