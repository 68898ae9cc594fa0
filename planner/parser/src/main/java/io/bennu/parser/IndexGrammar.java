package io.bennu.parser;

import io.bennu.api.Lists;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.Index;
import io.bennu.api.catalog.IndexDdl;
import io.bennu.api.catalog.IndexDdl.Action;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;

/** The productions for indexes. ASYNC is accepted, but an index is built before its DDL returns. */
record IndexGrammar(Grammar grammar, DdlNames names) {
  private static final Set<String> STARTS = Set.of("INDEX", "UNIQUE", "UNCOVERED");

  boolean atCreate() {
    return STARTS.contains(grammar.peek()) || grammar.at("LOCAL", "INDEX");
  }

  Definition create() {
    boolean unique = grammar.accept("UNIQUE");
    Index.Type type = grammar.accept("UNCOVERED")
        ? Index.Type.UNCOVERED
        : grammar.accept("LOCAL") ? Index.Type.LOCAL : Index.Type.GLOBAL;
    grammar.expect("INDEX");
    boolean ifNotExists = names.ifNotExists();
    SqlIdentifier index = grammar.qualifiedName(2);
    TableName table = on(index);
    List<Definition.IndexPart> parts = grammar.parenthesized(this::part);
    List<Ddl.ColumnName> include =
        grammar.accept("INCLUDE") ? grammar.parenthesized(names::column) : List.of();
    if (type == Index.Type.UNCOVERED && !include.isEmpty()) {
      throw SqlError.INVALID_SQL.with(
          "Index " + index + " is UNCOVERED and has an INCLUDE. Leave out one of the two.");
    }
    Fragment filter = grammar.accept("WHERE") ? Fragment.expression(grammar) : null;
    options();
    TableGrammar.splitPoints(grammar);
    return new Definition.CreateIndex(
        table, Lists.last(index.names), ifNotExists, type, unique, parts, include, filter);
  }

  private Definition.IndexPart part() {
    Definition.IndexPart part =
        new Definition.IndexPart(Fragment.expression(grammar), names.descending());
    grammar.accept("NULLS", "FIRST");
    grammar.refuse("NULLS LAST in an index", "NULLS", "LAST");
    return part;
  }

  Ddl alter() {
    boolean ifExists = names.ifExists();
    SqlIdentifier index = grammar.qualifiedName(2);
    TableName table = on(index);
    Action action = action();
    options();
    return new IndexDdl.Alter(table, Lists.last(index.names), ifExists, action);
  }

  private Action action() {
    if (grammar.accept("ACTIVE")) {
      return Action.USABLE;
    } else if (grammar.accept("REBUILD", "ALL")) {
      return Action.REBUILD;
    }
    for (Action action : Action.values()) {
      if (grammar.accept(action.name())) {
        return action;
      }
    }
    throw grammar.expected("USABLE, UNUSABLE, DISABLE, ACTIVE or REBUILD");
  }

  private void options() {
    grammar.accept("ASYNC");
    (grammar.accept("SET") ? OptionGrammar.someOptions(grammar) : OptionGrammar.options(grammar))
        .requireTuning("an index");
  }

  Ddl drop() {
    boolean ifExists = names.ifExists();
    SqlIdentifier index = grammar.qualifiedName(2);
    if (grammar.at("ON")) {
      return new IndexDdl.Drop(on(index), Lists.last(index.names), ifExists);
    }
    TableName name = StatementParser.tableName(index, names.defaultSchema());
    return new ObjectDdl.Drop(CatalogObject.Kind.INDEX, name, ifExists, names.cascade());
  }

  private TableName on(SqlIdentifier index) {
    grammar.expect("ON");
    TableName table = names.table();
    if (!index.isSimple() && !index.names.get(0).equals(table.schema())) {
      throw SqlError.INVALID_SQL.with("Index " + index + " must lie in the schema of " + table
          + ". Give its name without a schema.");
    }
    return table;
  }
}
