package io.bennu.parser;

import io.bennu.api.catalog.AlterTable;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** The productions for CREATE TABLE, and for ALTER of a table or a view. */
record TableGrammar(Grammar grammar, DdlNames names, ElementGrammar elements) {
  Definition create(boolean immutable) {
    boolean ifNotExists = names.ifNotExists();
    TableName table = names.table();
    grammar.refuse("CREATE TABLE LIKE", "LIKE");
    boolean listed = grammar.at("(");
    Definition.Elements given = elements.parenthesized();
    grammar.accept("NOVERIFY");
    Options options = OptionGrammar.options(grammar);
    List<SqlNode> splitPoints = splitPoints(grammar);
    skipQualifierCounters();
    if (!listed && !grammar.at("AS")) {
      throw grammar.expected("a list of columns in parentheses, or AS and a query");
    }
    Fragment query = grammar.accept("AS") ? Fragment.read(grammar, grammar::query) : null;
    boolean withData =
        query != null && (grammar.accept("WITH", "DATA") || !grammar.accept("WITH", "NO", "DATA"));
    return new Definition.CreateTable(
        table,
        ifNotExists,
        given,
        immutable ? options.withImmutableRows() : options,
        splitPoints,
        query,
        withData);
  }

  static List<SqlNode> splitPoints(Grammar grammar) {
    return grammar.accept("SPLIT", "ON") ? grammar.parenthesized(grammar::expression) : List.of();
  }

  /** Phoenix's SHOW CREATE TABLE writes them. They only name HBase's cells. */
  private void skipQualifierCounters() {
    if (grammar.accept("COLUMN_QUALIFIER_COUNTER")) {
      grammar.parenthesized(() -> {
        names.string();
        grammar.expect("=");
        return grammar.wholeNumber();
      });
    }
  }

  Definition alter(boolean view) {
    boolean ifExists = names.ifExists();
    TableName table = names.table();
    return new Definition.Alter(table, view, ifExists, alteration(table));
  }

  private Alteration alteration(TableName table) {
    if (grammar.accept("ADD")) {
      return add(table);
    } else if (grammar.accept("SET")) {
      return new Alteration.SetOptions(OptionGrammar.someOptions(grammar));
    } else if (grammar.accept("DROP")) {
      return new Alteration.Ready(drop(table));
    } else if (grammar.accept("RENAME")) {
      return new Alteration.Ready(rename(table));
    } else if (grammar.accept("ALTER")) {
      grammar.accept("COLUMN");
      return alterColumn(table, names.column());
    }
    grammar.refuse("ALTER TABLE MODIFY", "MODIFY");
    throw grammar.expected("ADD, DROP, RENAME, ALTER COLUMN or SET");
  }

  private Alteration add(TableName table) {
    grammar.accept("COLUMN");
    boolean ifNotExists = names.ifNotExists();
    Definition.Elements added = elements.added();
    if (!added.key().isEmpty()) {
      throw SqlError.UNSUPPORTED.with("Adding to the primary key of " + table
          + " is not supported. Create a new table and fill it with UPSERT SELECT.");
    }
    Options options = OptionGrammar.options(grammar);
    List<String> indexes = List.of();
    boolean cascade = grammar.accept("CASCADE", "INDEX");
    if (cascade && !grammar.accept("ALL")) {
      indexes = grammar.commaList(grammar::name);
    }
    return new Alteration.Add(ifNotExists, added, options, cascade ? indexes : null);
  }

  private Ddl drop(TableName table) {
    grammar.refuse("Dropping the primary key", "PRIMARY", "KEY");
    if (grammar.accept("CONSTRAINT")) {
      boolean ifExists = names.ifExists();
      String name = grammar.name();
      names.cascade(); // Nothing can depend on a constraint.
      return new AlterTable.DropConstraint(table, ifExists, name);
    }
    grammar.accept("COLUMN");
    boolean ifExists = names.ifExists();
    List<Ddl.ColumnName> columns = grammar.commaList(() -> {
      grammar.accept("DROP", "COLUMN");
      return names.column();
    });
    return new Ddl.DropColumns(table, ifExists, columns, names.cascade());
  }

  /** A new name without a schema keeps the table in its own. */
  private Ddl rename(TableName table) {
    if (grammar.accept("TO")) {
      return new AlterTable.Rename(
          table, StatementParser.tableName(grammar.qualifiedName(2), table.schema()));
    }
    grammar.refuse("RENAME CONSTRAINT", "CONSTRAINT");
    grammar.accept("COLUMN");
    Ddl.ColumnName column = names.column();
    grammar.expect("TO");
    Ddl.ColumnName renamed = names.column();
    if (!renamed.family().isEmpty() && !renamed.family().equals(column.family())) {
      throw SqlError.UNSUPPORTED.with("RENAME COLUMN cannot move " + column + " to the family "
          + renamed.family() + ". Give the new name without a family.");
    }
    return new AlterTable.RenameColumn(table, column, renamed.name());
  }

  private Alteration alterColumn(TableName table, Ddl.ColumnName column) {
    if (grammar.accept("SET", "DEFAULT")) {
      return new Alteration.SetDefault(column, Fragment.expression(grammar));
    } else if (grammar.accept("DROP", "DEFAULT")) {
      return new Alteration.Ready(new AlterTable.SetDefault(table, column, null));
    } else if (grammar.accept("SET", "NOT", "NULL")) {
      return new Alteration.Ready(new AlterTable.SetNotNull(table, column, true));
    } else if (grammar.accept("DROP", "NOT", "NULL")) {
      return new Alteration.Ready(new AlterTable.SetNotNull(table, column, false));
    } else if (grammar.at("TYPE")
        || grammar.at("SET", "DATA")
        || TypeNames.isKnown(grammar.peek())) {
      throw SqlError.UNSUPPORTED.with("Changing the type of " + column + " is not supported. Add a"
          + " column, fill it with UPDATE, drop the old one and rename the new one.");
    }
    throw grammar.expected("SET DEFAULT, DROP DEFAULT, SET NOT NULL or DROP NOT NULL");
  }
}
