package io.bennu.parser;

import io.bennu.api.admin.MonitorRequest;
import java.util.Optional;

/** The productions for CANCEL QUERY and CANCEL SESSION, which may also be spelled with KILL. */
final class CancelGrammar {
  private CancelGrammar() {}

  /** Empty, with nothing read, if the statement is of another kind. */
  static Optional<Definition> parse(Grammar grammar) {
    if (!grammar.accept("CANCEL") && !grammar.accept("KILL")) {
      return Optional.empty();
    }
    boolean query = grammar.accept("QUERY");
    if (!query && !grammar.accept("SESSION")) {
      throw grammar.expected("QUERY or SESSION");
    }
    String digits = grammar.peek().replace("'", "");
    if (!digits.matches("[0-9]{1,18}")) {
      throw grammar.expected(
          query ? "a QUERY_ID of SYSTEM.QUERIES" : "a SESSION_ID of SYSTEM.SESSIONS");
    }
    grammar.optionValue();
    long id = Long.parseLong(digits);
    return Optional.of(new Definition.Administer(
        query ? new MonitorRequest.CancelQuery(id) : new MonitorRequest.CancelSession(id)));
  }
}
