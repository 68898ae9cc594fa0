package io.bennu.parser;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps passwords out of what is shown or saved of SQL text. A statement with a mistake has a
 * password all the same, and no telling where it ends, so all that follows its start is left out.
 */
public final class Secrets {
  private static final String MASK = "***";

  /** Also finds what a stray quote or a comment keeps from the lexer. */
  private static final Pattern LITERAL =
      Pattern.compile("(?i)\\b(?:PASSWORD|IDENTIFIED\\s++BY)\\s++(?=E?'[^'\\s,)])");

  private Secrets() {}

  /** Whether any of the text's statements may hold a password. */
  public static boolean areIn(String sql) {
    return start(sql) < sql.length();
  }

  /** The text up to its first password, if it has one. */
  public static String hide(String sql) {
    int start = start(sql);
    return start < sql.length() ? sql.substring(0, start) + MASK : sql;
  }

  /** The error to report for the text, as a syntax error quotes a part of it. */
  public static BennuException hide(BennuException error, String sql) {
    if (error.error() != SqlError.SYNTAX || !areIn(sql)) {
      return error;
    }
    Matcher place = Pattern.compile(" at line \\d+, column \\d+").matcher(error.getMessage());
    return SqlError.SYNTAX.with("Syntax error" + (place.find() ? place.group() : "")
        + ", which is not quoted as it may hold a password. Write CREATE USER or ALTER USER name"
        + " PASSWORD 'text' [ADMIN] [TENANT 'id'], doubling any ' in the text.");
  }

  /** The mode decides where a string with a backslash ends. */
  private static int start(String sql) {
    if (!hasTellingWord(sql)) {
      return sql.length();
    }
    Matcher literal = LITERAL.matcher(sql);
    int first = Math.min(literal.find() ? literal.end() : sql.length(), start(sql, false));
    return sql.indexOf('\\') < 0 ? first : Math.min(first, start(sql, true));
  }

  /** Spares nearly every statement the search, which would cost as much as a get. */
  private static boolean hasTellingWord(String sql) {
    for (int at = 0; at < sql.length(); at++) {
      String word = switch (sql.charAt(at) | ' ') {
        case 'p' -> "PASSWORD";
        case 'i' -> "IDENTIFIED";
        case 'u' -> "USER";
        case 'r' -> "ROLE";
        default -> "";
      };
      int end = at + word.length();
      if (end > at
          && sql.regionMatches(true, at, word, 0, word.length())
          && (end == sql.length() || !Character.isLetter(sql.charAt(end)))) {
        return true;
      }
    }
    return false;
  }

  /** In a statement about a user: what follows PASSWORD, or any string but a tenant's. */
  private static int start(String sql, boolean backslashEscapes) {
    Lexer lexer = new Lexer(sql, backslashEscapes);
    boolean atStart = true;
    boolean afterVerb = false;
    boolean aboutUser = false;
    boolean afterPassword = false;
    boolean afterTenant = false;
    while (lexer.next() != Lexer.Kind.END) {
      boolean quoted = lexer.kind() == Lexer.Kind.STRING || lexer.kind() == Lexer.Kind.UNCLOSED;
      boolean ends = lexer.is(";");
      if (aboutUser && !ends && (afterPassword ? !lexer.is("?") : quoted && !afterTenant)) {
        return lexer.start();
      }
      aboutUser = !ends
          && (aboutUser
              || (afterVerb && (lexer.is("USER") || lexer.is("ROLE") || lexer.is("PASSWORD"))));
      afterVerb = atStart
          ? !lexer.is("SELECT") && !lexer.is("UPDATE") && !lexer.is("WITH") && !lexer.is("DROP")
          : afterVerb && (lexer.is("OR") || lexer.is("REPLACE"));
      afterPassword = lexer.is("PASSWORD") || lexer.is("BY");
      afterTenant = lexer.is("TENANT");
      atStart = ends;
    }
    return sql.length();
  }
}
