package io.bennu.cli;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.Optional;

/**
 * Splits SQL text at the semicolons outside quotes and comments. It reads no further than the
 * statement that it returns. An unclosed quote or comment is passed on, for the parser to refuse.
 */
final class Script {
  /** A statement without its semicolon, and the line of its first word, from 1. */
  record Entry(String sql, int line) {}

  private final BufferedReader in;
  private final StringBuilder text = new StringBuilder();
  private int line = 1;

  Script(BufferedReader in) {
    this.in = in;
  }

  Optional<Entry> next() throws IOException {
    text.setLength(0);
    int firstLine = line;
    for (int c = take(); c >= 0; c = take()) {
      boolean first = text.length() == 1;
      if (first) {
        firstLine = line;
      }
      if (c == ';' && !first) {
        return Optional.of(new Entry(text.substring(0, text.length() - 1), firstLine));
      }
      boolean empty = c == ';' || Character.isWhitespace(c) || takeComment(c);
      if (empty && first) {
        text.setLength(0);
      } else if (c == '\'' || c == '"') {
        takeQuoted(c, c == '\'' && followsEscapePrefix());
      }
    }
    return text.isEmpty() ? Optional.empty() : Optional.of(new Entry(text.toString(), firstLine));
  }

  /** Whether {@code c} starts a comment that is closed. */
  private boolean takeComment(int c) throws IOException {
    if ((c == '-' || c == '/') && takeIf(c)) {
      int next;
      do {
        next = take();
      } while (next >= 0 && next != '\n' && next != '\r');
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
    } else {
      in.reset();
    }
    return found;
  }

  private int take() throws IOException {
    int c = in.read();
    if (c >= 0) {
      text.append((char) c);
      if (c == '\n') {
        line++;
      }
    }
    return c;
  }
}
