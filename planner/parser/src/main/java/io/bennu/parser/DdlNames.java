package io.bennu.parser;

import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.TableName;

/** The names and short phrases that many kinds of DDL share. */
record DdlNames(Grammar grammar, String defaultSchema) {
  /** Also of a view, a sequence or any other object in a schema. */
  TableName table() {
    return StatementParser.tableName(grammar.qualifiedName(2), defaultSchema);
  }

  TableName schema() {
    return new TableName("", grammar.name());
  }

  Ddl.ColumnName column() {
    String first = grammar.name();
    return grammar.accept(".")
        ? new Ddl.ColumnName(first, grammar.name())
        : new Ddl.ColumnName("", first);
  }

  String string() {
    if (!grammar.peek().startsWith("'")) {
      throw grammar.expected("a string");
    }
    return grammar.optionValue();
  }

  boolean ifExists() {
    return grammar.accept("IF", "EXISTS");
  }

  boolean ifNotExists() {
    return grammar.accept("IF", "NOT", "EXISTS");
  }

  boolean cascade() {
    return !grammar.accept("RESTRICT") && grammar.accept("CASCADE");
  }

  boolean descending() {
    return !grammar.accept("ASC") && grammar.accept("DESC");
  }

  /** The image of a later token. The next one is at 1. */
  String ahead(int distance) {
    return grammar.getToken(distance).image;
  }
}
