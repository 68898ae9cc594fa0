package io.bennu.parser;

import io.bennu.api.catalog.ChangeCapture;
import io.bennu.api.catalog.Ddl;
import io.bennu.api.catalog.ObjectDdl;
import io.bennu.api.catalog.TableName;
import java.util.List;

/** The productions for what follows CREATE CDC and DROP CDC. */
record CaptureGrammar(Grammar grammar, DdlNames names) {
  Ddl create() {
    boolean ifNotExists = names.ifNotExists();
    String name = grammar.name();
    TableName parent = parent();
    List<String> scopes =
        grammar.accept("INCLUDE") ? grammar.parenthesized(grammar::name) : List.of();
    OptionGrammar.options(grammar).requireTuning("CREATE CDC");
    return new ObjectDdl.CreateCapture(
        new TableName(parent.schema(), name),
        ifNotExists,
        parent,
        ChangeCapture.Scope.named(scopes));
  }

  Ddl drop() {
    boolean ifExists = names.ifExists();
    String name = grammar.name();
    TableName parent = parent();
    return new ObjectDdl.DropCapture(new TableName(parent.schema(), name), ifExists, parent);
  }

  private TableName parent() {
    grammar.expect("ON");
    return names.table();
  }
}
