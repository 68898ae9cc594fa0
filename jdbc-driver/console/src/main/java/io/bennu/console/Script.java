package io.bennu.console;

import io.bennu.parser.Lexer;
import io.bennu.parser.Secrets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The editor's text, and the statements in it. */
record Script(String text, List<Span> statements) {
  private static final int LABEL_CHARS = 60;

  /** A statement's characters, without its semicolon. */
  record Span(int start, int end) {}

  static Script of(String typed) {
    // A pasted file may begin with a byte order mark. A blank keeps every offset.
    String text = typed.startsWith("\uFEFF") ? " " + typed.substring(1) : typed;
    List<Span> statements = new ArrayList<>();
    Lexer lexer = new Lexer(text, false);
    for (Span span; (span = next(lexer)) != null; ) {
      statements.add(span);
    }
    return new Script(text, statements);
  }

  private static @Nullable Span next(Lexer lexer) {
    Span span = null;
    while (lexer.next() != Lexer.Kind.END) {
      if (!lexer.is(";")) {
        span = new Span(span == null ? lexer.start() : span.start(), lexer.end());
      } else if (span != null) {
        break;
      }
    }
    return span;
  }

  String sql(Span statement) {
    return text.substring(statement.start(), statement.end());
  }

  /** The statement that gives its plan, which it may be already. */
  String explained(Span statement) {
    Lexer lexer = new Lexer(sql(statement), false);
    lexer.next();
    return (lexer.is("EXPLAIN") ? "" : "EXPLAIN ") + sql(statement);
  }

  /** Its start on one line, without any password. */
  String label(Span statement) {
    return Grid.shortened(Secrets.hide(sql(statement)).replaceAll("\\s+", " "), LABEL_CHARS);
  }

  /**
   * The text with each statement cut off at its password, or null if it has none.
   *
   * @param parsed how many statements are known to end where they seem to. A stray quote in a later
   *     one may leave a part of its password in the next, so there the whole rest is cut off.
   */
  @Nullable
  String withoutPasswords(int parsed) {
    if (!Secrets.areIn(text)) {
      return null;
    }
    StringBuilder kept = new StringBuilder();
    int at = 0;
    for (Span statement : statements.subList(0, parsed)) {
      kept.append(Secrets.hide(text.substring(at, statement.end())));
      at = statement.end();
    }
    return kept + Secrets.hide(text.substring(at));
  }
}
