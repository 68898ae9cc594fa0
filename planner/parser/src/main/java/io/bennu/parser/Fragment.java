package io.bennu.parser;

import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;

/**
 * An expression or a query in DDL, with the text that the catalog will keep of it.
 *
 * @param offset where the text starts in its statement, to which the tree's positions refer
 */
public record Fragment(SqlNode tree, String written, int offset) {
  static Fragment read(Grammar grammar, Supplier<SqlNode> production) {
    int offset = grammar.offset();
    SqlNode tree = production.get();
    return new Fragment(tree, grammar.textFrom(offset), offset);
  }

  static Fragment expression(Grammar grammar) {
    return read(grammar, grammar::expression);
  }

  /** Parses the kept text of a query. */
  public static SqlNode parseQuery(SqlText text) {
    Grammar grammar = new Grammar(text, new Tokens(text));
    SqlNode query = grammar.query();
    grammar.expectEnd();
    return query;
  }
}
