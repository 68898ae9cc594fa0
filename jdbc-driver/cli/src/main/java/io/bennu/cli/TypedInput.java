package io.bennu.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells JLine whether Enter ends the input, and which word Tab is to complete. */
final class TypedInput implements Parser {
  private static final Pattern BARE_COMMAND =
      Pattern.compile("(?i)\\s*(quit|exit|help|describe +[^\\s;]+);?\\s*");

  /** The name that ends at the cursor, with its qualifiers and quotes. */
  private record Word(String line, int cursor, String word) implements CompletingParsedLine {
    @Override
    public int wordCursor() {
      return word.length();
    }

    @Override
    public int wordIndex() {
      return 0;
    }

    @Override
    public List<String> words() {
      return List.of(word);
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
      return candidate;
    }

    @Override
    public int rawWordCursor() {
      return word.length();
    }

    @Override
    public int rawWordLength() {
      return word.length();
    }
  }

  private final boolean phoenixMode;

  TypedInput(boolean phoenixMode) {
    this.phoenixMode = phoenixMode;
  }

  /** Whether it is what someone types who does not know the commands yet. */
  static boolean isBareCommand(String typed) {
    return BARE_COMMAND.matcher(typed).matches();
  }

  @Override
  public ParsedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !isBareCommand(line) && !isWhole(line)) {
      throw new EOFError(-1, -1, "The statement has no semicolon yet");
    }
    return new Word(line, cursor, line.substring(startOfWord(line, cursor), cursor));
  }

  /** SQL's backslashes are none of JLine's business. */
  @Override
  public boolean isEscapeChar(char c) {
    return false;
  }

  private boolean isWhole(String typed) {
    Script script = new Script(typed, phoenixMode);
    try {
      for (var entry = script.next(); entry.isPresent(); entry = script.next()) {
        if (!entry.get().ended()) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int startOfWord(String line, int cursor) {
    int start = 0;
    char quote = 0;
    for (int i = 0; i < cursor; i++) {
      char c = line.charAt(i);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (!Character.isJavaIdentifierPart(c)
          && c != '.'
          && !(i == 0 && Script.startsCommand(c))) {
        start = i + 1;
      }
    }
    return start;
  }
}
