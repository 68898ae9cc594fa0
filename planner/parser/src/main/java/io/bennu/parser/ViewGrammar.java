package io.bennu.parser;

import static java.util.Objects.requireNonNull;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.catalog.TableOptions;
import io.bennu.api.error.SqlError;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The production for CREATE VIEW. */
record ViewGrammar(Grammar grammar, DdlNames names, ElementGrammar elements) {
  Definition create(boolean orReplace) {
    boolean ifNotExists = names.ifNotExists();
    TableName name = names.table();
    Definition.Elements given = elements.parenthesized();
    if (!grammar.accept("AS")) {
      if (given.columns().stream().allMatch(column -> column.type() == null)) {
        throw grammar.expected("AS");
      }
      return new Definition.Ready(new ObjectDdl.CreateMappedView(
          name,
          ifNotExists,
          orReplace,
          mappedColumns(name, given),
          given.key(),
          given.keyName(),
          mappedFamily(name)));
    }
    if (given.hasConstraints()) {
      throw SqlError.UNSUPPORTED.with("View " + name + " cannot add key parts or constraints."
          + " Put them on its table, or create a UNIQUE INDEX on the view.");
    }
    int afterTable = afterTable();
    int filterOffset = names.ahead(afterTable).equals("WHERE")
        ? grammar.getToken(afterTable + 1).beginColumn - 1
        : -1;
    Fragment query =
        Fragment.read(grammar, atOption(afterTable) ? this::wholeTable : grammar::query);
    if (grammar.accept("WITH")) {
      // A view that can be written checks its rows in any case.
      if (!grammar.accept("CASCADED")) {
        grammar.accept("LOCAL");
      }
      grammar.expect("CHECK", "OPTION");
    }
    OptionGrammar.options(grammar).requireTuning("a view");
    return new Definition.CreateView(
        name, ifNotExists, orReplace, given.columns(), query, selection(query, filterOffset));
  }

  /** Reads the options of a view without AS, of which only the default family counts. */
  private String mappedFamily(TableName view) {
    Options written = OptionGrammar.options(grammar);
    written.requireTuning("a view");
    TableOptions options = written.applyTo(TableOptions.DEFAULT);
    if (options.saltBuckets() > 0) {
      throw SqlError.UNSUPPORTED.with("View " + view + " cannot have SALT_BUCKETS. Map the salt"
          + " byte as a first key part of the type BINARY(1).");
    }
    return options.defaultFamily();
  }

  private static List<Ddl.ColumnDefinition> mappedColumns(
      TableName view, Definition.Elements given) {
    if (!given.uniques().isEmpty()
        || !given.checks().isEmpty()
        || given.columns().stream()
            .anyMatch(c -> c.type() == null || c.defaultValue() != null || c.identity() != null)) {
      throw SqlError.INVALID_SQL.with("View " + view + " has no AS, so it maps a raw table. Give it"
          + " columns with types and a PRIMARY KEY, and no DEFAULT or other constraint.");
    }
    return given.columns().stream()
        .map(c -> new Ddl.ColumnDefinition(c.name(), requireNonNull(c.type()), c.notNull(), null))
        .toList();
  }

  /** The distance of the token after {@code SELECT * FROM table}, if that comes next; else 1. */
  private int afterTable() {
    if (!grammar.at("SELECT", "*", "FROM")) {
      return 1;
    }
    return names.ahead(5).equals(".") ? 7 : 5;
  }

  private boolean atOption(int distance) {
    return distance > 1
        && !names.ahead(distance).equals("WHERE")
        && (names.ahead(distance + 1).equals("=")
            || (names.ahead(distance + 1).equals(".")
                && names.ahead(distance + 3).equals("=")));
  }

  /** The grammar of queries would take the option after the table for an alias. */
  private SqlNode wholeTable() {
    grammar.expect("SELECT", "*", "FROM");
    SqlIdentifier table = grammar.qualifiedName(2);
    SqlParserPos position = table.getParserPosition();
    return StatementParser.select(
        new SqlNodeList(List.of(SqlIdentifier.star(position)), position), table, null);
  }

  private Definition.@Nullable Selection selection(Fragment query, int filterOffset) {
    if (!(query.tree() instanceof SqlSelect select)
        || select.getSelectList().size() != 1
        || !(select.getSelectList().get(0) instanceof SqlIdentifier star && star.isStar())
        || star.names.size() != 1
        || !(select.getFrom() instanceof SqlIdentifier table)
        || select.isDistinct()
        || select.getGroup() != null
        || select.getHaving() != null
        || select.getQualify() != null
        || !select.getWindowList().isEmpty()
        || (select.getWhere() != null && filterOffset < 0)) {
      return null;
    }
    SqlNode where = select.getWhere();
    return new Definition.Selection(
        StatementParser.tableName(table, names.defaultSchema()),
        where == null
            ? null
            : new Fragment(
                where, query.written().substring(filterOffset - query.offset()), filterOffset));
  }
}
