package io.bennu.parser;

import io.bennu.api.error.SqlError;
import java.util.HexFormat;
import java.util.function.Consumer;

/**
 * A cursor over the tokens of a statement, without its comments and hints. Moving allocates nothing
 * but the text of a hint, and touches no Calcite class.
 */
public final class Lexer {
  /** What a token is. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    BINARY_STRING,
    NUMBER,
    SYMBOL,
    /** A string, quoted name or comment that runs to the end of the text. */
    UNCLOSED,
    END
  }

  private final String sql;
  private final boolean backslashEscapes;
  private final Consumer<String> hints;
  private Kind kind = Kind.END;
  private int start;
  private int end;

  /** With {@code backslashEscapes}, every string is read as if it were written {@code E'...'}. */
  public Lexer(String sql, boolean backslashEscapes) {
    this(sql, backslashEscapes, hint -> {});
  }

  /** {@code hints} is given the text inside each hint comment that is passed. */
  Lexer(String sql, boolean backslashEscapes, Consumer<String> hints) {
    this.sql = sql;
    this.hints = hints;
    this.backslashEscapes = backslashEscapes;
  }

  public Kind kind() {
    return kind;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  public String text() {
    return sql.substring(start, end);
  }

  /** The token's first character, or 0 at the end. */
  public char first() {
    return at(start);
  }

  /** Whether the token is this symbol, or in any letter case this word, given in capitals. */
  public boolean is(String text) {
    return end - start == text.length() && spells(text);
  }

  private boolean spells(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = sql.charAt(start + i);
      if ((c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c) != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Makes the next token the one that follows {@code offset}, which ended an earlier token. */
  public void resumeAt(int offset) {
    end = offset;
  }

  public Kind next() {
    kind = skipBlanks() ? scan() : Kind.UNCLOSED;
    return kind;
  }

  /** Returns false if a comment is left open. */
  private boolean skipBlanks() {
    for (start = end; ; ) {
      char c = at(start);
      if (c > '/') {
        return true;
      } else if (c == ' ' || (c >= '\t' && c <= '\r')) {
        start++;
      } else if ((c == '-' || c == '/') && at(start + 1) == c) {
        while (start < sql.length() && at(start) != '\n' && at(start) != '\r') {
          start++;
        }
      } else if (c == '/' && at(start + 1) == '*') {
        int close = sql.indexOf("*/", start + 2);
        if (close < 0) {
          end = sql.length();
          return false;
        }
        if (at(start + 2) == '+') {
          hints.accept(sql.substring(start + 3, close));
        }
        start = close + 2;
      } else {
        return true;
      }
    }
  }

  private Kind scan() {
    end = start;
    if (start == sql.length()) {
      return Kind.END;
    }
    char c = at(start);
    char second = at(start + 1);
    if (c == '\'') {
      return quoted(start, backslashEscapes, Kind.STRING);
    } else if (c == '"') {
      return quoted(start, false, Kind.QUOTED_NAME);
    } else if (second == '\'' && "EeNn".indexOf(c) >= 0) {
      return quoted(start + 1, escapes(), Kind.STRING);
    } else if (second == '\'' && (c == 'X' || c == 'x')) {
      return quoted(start + 1, false, Kind.BINARY_STRING);
    } else if (isDigit(c) || (c == '.' && isDigit(second))) {
      return number();
    } else if (c == ':' && isDigit(second)) {
      end++;
      skipDigits();
      return Kind.SYMBOL;
    } else if (startsWord(c)) {
      skipWord();
      return Kind.WORD;
    }
    boolean pair = switch (c) {
      case '<' -> second == '=' || second == '>';
      case '>', '!' -> second == '=';
      case '|' -> second == '|';
      default -> Character.isSurrogatePair(c, second);
    };
    end += pair ? 2 : 1;
    return Kind.SYMBOL;
  }

  private Kind quoted(int open, boolean escapes, Kind closed) {
    char quote = at(open);
    for (int i = open + 1; i < sql.length(); i++) {
      char c = sql.charAt(i);
      if ((c == quote && at(i + 1) == quote) || (c == '\\' && escapes)) {
        i++;
      } else if (c == quote) {
        end = i + 1;
        return closed;
      }
    }
    end = sql.length();
    return Kind.UNCLOSED;
  }

  /** Letters that touch a number, as in 0x1F or 1L, make it a symbol that no grammar takes. */
  private Kind number() {
    skipDigits();
    if (at(end) == '.') {
      end++;
      skipDigits();
    }
    int digits = end + (at(end + 1) == '+' || at(end + 1) == '-' ? 2 : 1);
    if ((at(end) == 'E' || at(end) == 'e') && isDigit(at(digits))) {
      end = digits;
      skipDigits();
    }
    if (startsWord(at(end))) {
      skipWord();
      return Kind.SYMBOL;
    }
    return Kind.NUMBER;
  }

  private void skipDigits() {
    while (isDigit(at(end))) {
      end++;
    }
  }

  private void skipWord() {
    int i = end;
    for (char c = at(i); startsWord(c) || isDigit(c) || c == '$'; c = at(i)) {
      i++;
    }
    end = i;
  }

  private boolean escapes() {
    return backslashEscapes || first() == 'E' || first() == 'e';
  }

  /** What a {@link Kind#STRING} stands for. */
  public String stringValue() {
    String body = sql.substring(first() == '\'' ? start + 1 : start + 2, end - 1);
    if (!escapes() || body.indexOf('\\') < 0) {
      return body.indexOf('\'') < 0 ? body : body.replace("''", "'");
    }
    StringBuilder value = new StringBuilder(body.length());
    for (int i = 0; i < body.length(); ) {
      char c = body.charAt(i);
      if (c == '\\') {
        i = unescape(body, i + 1, value);
      } else {
        value.append(c);
        i += c == '\'' ? 2 : 1;
      }
    }
    return value.toString();
  }

  /** Appends the escape whose letter is at {@code index}, and returns the index after it. */
  private int unescape(String body, int index, StringBuilder value) {
    char letter = body.charAt(index);
    int simple = "bfnrt\\'\"".indexOf(letter);
    int after = index + (letter == 'u' ? 5 : 1);
    if (simple >= 0) {
      value.append("\b\f\n\r\t\\'\"".charAt(simple));
    } else if (letter == '%' || letter == '_') {
      value.append('\\').append(letter); // For LIKE to read.
    } else if (letter == 'u'
        && after <= body.length()
        && body.substring(index + 1, after).chars().allMatch(HexFormat::isHexDigit)) {
      value.append((char) HexFormat.fromHexDigits(body, index + 1, after));
    } else {
      throw SqlError.SYNTAX.with(
          "The string%s has the unknown escape \\%s. Write a backslash as \\\\."
              .formatted(new SqlText(sql, backslashEscapes).at(start), letter));
    }
    return after;
  }

  private char at(int index) {
    return index < sql.length() ? sql.charAt(index) : 0;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean startsWord(char c) {
    int lower = c | 0x20;
    return (lower >= 'a' && lower <= 'z') || c == '_' || (c > 0x7f && Character.isLetter(c));
  }
}
