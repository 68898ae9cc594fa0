package io.bennu.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.Optional;

/**
 * Splits SQL text at the semicolons outside quotes and comments. It reads no further than the
 * statement that it returns. An unclosed quote or comment is passed on, for the parser to refuse.
 *
 * <p>As in sqlline, {@code !} in place of a statement starts a {@link ShellCommand} and {@code #} a
 * comment, and both end with their line. A backslash does as well as {@code !}.
 */
final class Script {
  /**
   * A statement without its semicolon, or a command, and where its first word is, from 1.
   *
   * @param ended false if the text ran out first
   */
  record Entry(String sql, int line, int column, boolean ended) {
    boolean isCommand() {
      return startsCommand(sql.charAt(0));
    }
  }

  private final BufferedReader in;
  private final boolean phoenixMode;
  private final StringBuilder text = new StringBuilder();
  private int line = 1;
  private int column;
  private boolean afterReturn;

  /** In Phoenix's mode, a backslash starts an escape in every string. */
  Script(BufferedReader in, boolean phoenixMode) {
    this.in = in;
    this.phoenixMode = phoenixMode;
  }

  Script(String text, boolean phoenixMode) {
    this(new BufferedReader(new StringReader(text)), phoenixMode);
  }

  static boolean startsCommand(int c) {
    return c == '\\' || c == '!';
  }

  Optional<Entry> next() throws IOException {
    text.setLength(0);
    int firstLine = line;
    int firstColumn = column;
    for (int c = take(); c >= 0; c = take()) {
      boolean first = text.length() == 1;
      if (first) {
        firstLine = line;
        firstColumn = column;
      }
      if (first && startsCommand(c)) {
        takeLine();
        String command = text.toString().strip().replaceFirst(";$", "");
        return Optional.of(new Entry(command, firstLine, firstColumn, true));
      }
      if (c == ';' && !first) {
        String sql = text.substring(0, text.length() - 1);
        return Optional.of(new Entry(sql, firstLine, firstColumn, true));
      }
      boolean empty = c == ';' || Character.isWhitespace(c) || takeComment(c, first);
      if (empty && first) {
        text.setLength(0);
      } else if (c == '\'' || c == '"') {
        takeQuoted(c, c == '\'' && (phoenixMode || followsEscapePrefix()));
      }
    }
    return text.isEmpty()
        ? Optional.empty()
        : Optional.of(new Entry(text.toString(), firstLine, firstColumn, false));
  }

  /** Whether {@code c} starts a comment that is closed. */
  private boolean takeComment(int c, boolean first) throws IOException {
    if ((c == '#' && first) || ((c == '-' || c == '/') && takeIf(c))) {
      takeLine();
      return true;
    }
    if (c == '/' && takeIf('*')) {
      for (int next = take(); next >= 0; next = take()) {
        if (next == '*' && takeIf('/')) {
          return true;
        }
      }
    }
    return false;
  }

  private void takeLine() throws IOException {
    int next;
    do {
      next = take();
    } while (next >= 0 && next != '\n' && next != '\r');
  }

  private void takeQuoted(int quote, boolean backslashEscapes) throws IOException {
    for (int c = take(); c >= 0 && (c != quote || takeIf(quote)); c = take()) {
      if (c == '\\' && backslashEscapes) {
        take();
      }
    }
  }

  /** Whether the quote just read opens {@code E'...'}, as opposed to following LIKE or DATE. */
  private boolean followsEscapePrefix() {
    int prefix = text.length() - 2;
    return prefix >= 0
        && Character.toUpperCase(text.charAt(prefix)) == 'E'
        && (prefix == 0 || !Character.isJavaIdentifierPart(text.charAt(prefix - 1)));
  }

  private boolean takeIf(int expected) throws IOException {
    in.mark(1);
    boolean found = in.read() == expected;
    if (found) {
      text.append((char) expected);
      column++;
    } else {
      in.reset();
    }
    return found;
  }

  private int take() throws IOException {
    int c = in.read();
    if (c >= 0) {
      text.append((char) c);
      column++;
      if (c == '\n' || c == '\r') {
        line += c == '\n' && afterReturn ? 0 : 1;
        column = 0;
      }
      afterReturn = c == '\r';
    }
    return c;
  }
}
