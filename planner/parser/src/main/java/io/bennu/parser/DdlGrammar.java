package io.bennu.parser;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.error.SqlError;
import io.bennu.api.type.DataType;
import io.bennu.api.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** The productions for DDL and maintenance. A new statement starts with a branch in parse. */
final class DdlGrammar {
  private static final Set<String> UNSUPPORTED_OBJECTS = Set.of(
      "INDEX",
      "UNIQUE",
      "LOCAL",
      "UNCOVERED",
      "VIEW",
      "SEQUENCE",
      "SCHEMA",
      "FUNCTION",
      "TRIGGER",
      "IMMUTABLE",
      "TEMPORARY",
      "CDC",
      "OR",
      "USER",
      "ROLE",
      "DATABASE",
      "SESSION");
  private static final Set<String> UNSUPPORTED_IN_COLUMN =
      Set.of("UNIQUE", "CHECK", "REFERENCES", "GENERATED", "AUTO_INCREMENT", "IDENTITY", "COLLATE");

  private final Grammar grammar;
  private final String defaultSchema;
  private final StatementParser.Constants constants;
  private List<Ddl.KeyDefinition> key = List.of();

  DdlGrammar(Grammar grammar, String defaultSchema, StatementParser.Constants constants) {
    this.grammar = grammar;
    this.defaultSchema = defaultSchema;
    this.constants = constants;
  }

  /** Empty, with nothing read, if the statement is not DDL. */
  Optional<Ddl> parse() {
    String verb = grammar.peek();
    if (grammar.accept("CREATE", "TABLE")) {
      return Optional.of(createTable());
    } else if (grammar.accept("ALTER", "TABLE")) {
      return Optional.of(alterTable());
    } else if (grammar.accept("DROP", "TABLE")) {
      return Optional.of(dropTable());
    } else if (grammar.accept("COMPACT")) {
      grammar.expect("TABLE");
      return Optional.of(new Ddl.Compact(table()));
    } else if (!grammar.at("UPDATE", "STATISTICS", "SET")
        && grammar.accept("UPDATE", "STATISTICS")) {
      return Optional.of(updateStatistics());
    } else if (grammar.accept("CREATE") || grammar.accept("ALTER") || grammar.accept("DROP")) {
      throw UNSUPPORTED_OBJECTS.contains(grammar.peek())
          ? grammar.unsupported(verb + " " + grammar.peek())
          : grammar.expected("TABLE");
    }
    return Optional.empty();
  }

  private Ddl createTable() {
    boolean ifNotExists = grammar.accept("IF", "NOT", "EXISTS");
    TableName table = table();
    grammar.refuse("CREATE TABLE AS", "AS");
    grammar.expect("(");
    List<Ddl.ColumnDefinition> columns = new ArrayList<>();
    do {
      if (atConstraint()) {
        constraint();
      } else {
        columns.add(column());
      }
    } while (grammar.accept(",") || atConstraint());
    grammar.expect(")");
    if (key.isEmpty()) {
      throw SqlError.UNSUPPORTED.with("Table " + table
          + " has no key, and a table without one is not supported. Add a PRIMARY KEY.");
    }
    TableOptions options = new OptionGrammar(grammar).parse();
    List<List<Object>> splitPoints = grammar.accept("SPLIT", "ON")
        ? grammar.parenthesized(() -> splitPoint(columns))
        : List.of();
    return new Ddl.CreateTable(table, ifNotExists, List.copyOf(columns), key, options, splitPoints);
  }

  private boolean atConstraint() {
    return grammar.at("CONSTRAINT")
        || grammar.at("PRIMARY", "KEY")
        || grammar.at("FOREIGN", "KEY")
        || grammar.at("UNIQUE", "(")
        || grammar.at("CHECK", "(");
  }

  private void constraint() {
    if (grammar.accept("CONSTRAINT")) {
      grammar.name();
    }
    for (String other : List.of("FOREIGN", "UNIQUE", "CHECK")) {
      grammar.refuse("A " + other + " constraint", other);
    }
    grammar.expect("PRIMARY", "KEY");
    setKey(grammar.parenthesized(() -> keyPart(grammar.name())));
  }

  private void setKey(List<Ddl.KeyDefinition> parts) {
    if (!key.isEmpty()) {
      throw SqlError.INVALID_SQL.with("A table has one PRIMARY KEY. For a key of several columns, "
          + "write CONSTRAINT pk PRIMARY KEY (a, b).");
    }
    key = parts;
  }

  private Ddl.KeyDefinition keyPart(String column) {
    boolean descending = !grammar.accept("ASC") && grammar.accept("DESC");
    grammar.refuse("ROW_TIMESTAMP", "ROW_TIMESTAMP");
    return new Ddl.KeyDefinition(column, descending);
  }

  private Ddl.ColumnDefinition column() {
    Ddl.ColumnName name = columnName();
    DataType type = type();
    boolean notNull = false;
    Object defaultValue = null;
    while (true) {
      if (grammar.accept("NOT", "NULL")) {
        notNull = true;
      } else if (grammar.accept("DEFAULT")) {
        defaultValue = constants.valueOf(grammar.expression());
      } else if (!grammar.at("PRIMARY", "KEY", "(") && grammar.accept("PRIMARY", "KEY")) {
        setKey(List.of(keyPart(name.name())));
      } else if (UNSUPPORTED_IN_COLUMN.contains(grammar.peek())) {
        throw grammar.unsupported(grammar.peek());
      } else if (!grammar.accept("NULL")) {
        return new Ddl.ColumnDefinition(name, type, notNull, defaultValue);
      }
    }
  }

  private Ddl.ColumnName columnName() {
    String first = grammar.name();
    return grammar.accept(".")
        ? new Ddl.ColumnName(first, grammar.name())
        : new Ddl.ColumnName("", first);
  }

  private DataType type() {
    if (!grammar.atName() || grammar.at("PRIMARY")) {
      throw grammar.expected("a type");
    }
    String name;
    if (grammar.accept("CHARACTER", "VARYING") || grammar.accept("CHAR", "VARYING")) {
      name = "VARCHAR";
    } else if (grammar.accept("BINARY", "VARYING")) {
      name = "VARBINARY";
    } else {
      name = grammar.accept("DOUBLE", "PRECISION") ? "DOUBLE" : grammar.name();
    }
    int precision = TypeNames.ABSENT;
    int scale = TypeNames.ABSENT;
    if (grammar.accept("(")) {
      precision = grammar.wholeNumber();
      scale = grammar.accept(",") ? grammar.wholeNumber() : scale;
      grammar.expect(")");
    }
    grammar.accept("WITHOUT", "TIME", "ZONE");
    grammar.refuse("A type with a time zone", "WITH");
    grammar.refuse("An array", "ARRAY");
    grammar.refuse("An array", "[");
    return TypeNames.resolve(name, precision, scale);
  }

  private List<Object> splitPoint(List<Ddl.ColumnDefinition> columns) {
    SqlNode point = grammar.expression();
    List<Object> values = new ArrayList<>();
    for (SqlNode part :
        point.getKind() == SqlKind.ROW ? ((SqlCall) point).getOperandList() : List.of(point)) {
      Object value = constants.valueOf(part);
      if (value == null) {
        throw SqlError.INVALID_SQL.with("SPLIT ON has a NULL. Give it values of the key.");
      }
      values.add(value);
    }
    return values.size() == 1 && values.get(0) instanceof String text
        ? spread(text, columns)
        : List.copyOf(values);
  }

  /** Text may run on past a CHAR part of the key, into the next part if that is text too. */
  private List<Object> spread(String text, List<Ddl.ColumnDefinition> columns) {
    List<Object> values = new ArrayList<>();
    String rest = text;
    for (Ddl.KeyDefinition part : key) {
      DataType type = columns.stream()
          .filter(column -> column.name().name().equals(part.column()))
          .map(Ddl.ColumnDefinition::type)
          .findFirst()
          .orElse(DataType.VARCHAR);
      if (!values.isEmpty() && type.category() != TypeKind.Category.TEXT) {
        break;
      }
      if (type.kind() != TypeKind.CHAR
          || rest.codePointCount(0, rest.length()) <= type.precision()) {
        values.add(rest);
        break;
      }
      int end = rest.offsetByCodePoints(0, type.precision());
      values.add(rest.substring(0, end));
      rest = rest.substring(end);
    }
    return List.copyOf(values);
  }

  private Ddl alterTable() {
    TableName table = table();
    if (grammar.accept("DROP", "COLUMN")) {
      boolean ifExists = grammar.accept("IF", "EXISTS");
      return new Ddl.DropColumns(table, ifExists, grammar.commaList(this::columnName));
    }
    for (String other : List.of("SET", "RENAME", "ALTER", "MODIFY")) {
      grammar.refuse("ALTER TABLE " + other, other);
    }
    if (!grammar.accept("ADD")) {
      throw grammar.expected("ADD or DROP COLUMN");
    }
    if (atConstraint()) {
      throw grammar.unsupported("Adding a constraint");
    }
    grammar.accept("COLUMN");
    boolean ifNotExists = grammar.accept("IF", "NOT", "EXISTS");
    List<Ddl.ColumnDefinition> columns =
        grammar.at("(") ? grammar.parenthesized(this::column) : grammar.commaList(this::column);
    if (!key.isEmpty()) {
      throw SqlError.UNSUPPORTED.with("Adding to the primary key of " + table
          + " is not supported. Create a new table and fill it with UPSERT SELECT.");
    }
    if (grammar.atName()) {
      throw grammar.unsupported("An option in ALTER TABLE");
    }
    return new Ddl.AddColumns(table, ifNotExists, columns);
  }

  private Ddl dropTable() {
    boolean ifExists = grammar.accept("IF", "EXISTS");
    TableName table = table();
    // Nothing can depend on a table, so the two mean the same.
    if (!grammar.accept("CASCADE")) {
      grammar.accept("RESTRICT");
    }
    return new Ddl.DropTable(table, ifExists);
  }

  private Ddl updateStatistics() {
    TableName table = table();
    if (!grammar.accept("ALL")) {
      grammar.accept("COLUMNS");
    }
    grammar.refuse("UPDATE STATISTICS for an index", "INDEX");
    grammar.refuse("An option in UPDATE STATISTICS", "SET");
    return new Ddl.UpdateStatistics(table);
  }

  private TableName table() {
    return StatementParser.tableName(grammar.qualifiedName(2), defaultSchema);
  }
}
